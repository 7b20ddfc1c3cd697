description = "The program that `pulumi import` prints omits zero values, and plans a change where the provider distinguishes them from null."
sdk         = "framework"

known "import-omits-zero-values" {
  cause    = "bridge"
  severity = "medium"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:2020"

  match "program" {
    when = (
      part == "import_plan" && path != "" && terraform.text != pulumi.text &&
      terraform.text_without_zeros == pulumi.text_without_zeros
    )
  }
}

resource_type "thing" {
  attribute "enabled" { type = bool }
}

existing "thing" "old" {
  state = { enabled = false }
}

import "thing" "main" { id = "old" }
