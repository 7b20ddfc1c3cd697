description = "The program that `pulumi import` prints lacks the contents of each Framework attribute of an object type, so it changes or replaces the resource."
sdk         = "framework"

known "import-omits-object-attributes" {
  cause    = "bridge"
  severity = "critical"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:2013"

  match "program" {
    when = (
      part == "import_plan" && sdk == "framework" && !field.nested &&
      contains([field.type, field.element], "object") && pulumi.text_without_zeros == "null"
    )
  }
  match "program" {
    when = (
      part == "import_check" && sdk == "framework" && startswith(pulumi.value, "Duplicate Set Element") &&
      anytrue([for f in schema : !f.nested && f.type == "object"])
    )
  }
}

resource_type "thing" {
  attribute "limits" { type = object({ size = number }) }
}

existing "thing" "old" {
  state = { limits = { size = 1 } }
}

import "thing" "main" { id = "old" }
