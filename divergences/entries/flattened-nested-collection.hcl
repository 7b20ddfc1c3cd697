description = "The one element of a flattened list of lists or sets is taken for the outer list."

known "flattened-nested-collection" {
  cause       = "bridge"
  severity    = "high"
  source      = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:362"
  link        = "https://github.com/pulumi/pulumi-terraform-bridge/issues/3557"
  lossy_input = true

  match "error" {
    when = (
      terraform.failed != "plan" &&
      can(regex("Unexpected multiple elements in array with MaxItems=1|Too many list items", pulumi.error)) &&
      anytrue([for f in concat(schema, provider.schema) : f.flattened && contains(["list", "set"], f.element)])
    )
  }
  match "inputs" {
    when = (
      part == "config" && field.flattened && contains(["list", "set"], field.element) && origin.terraform
    )
  }
}

resource_type "thing" {
  attribute "groups" {
    type      = list(set(string))
    max_items = 1
  }
}

apply {
  resource "thing" "main" { groups = [["a", "b"]] }
}
