description = "Pulumi refuses to replace a resource whose import option is still set, where Terraform imports it and replaces it."

known "import-then-replace-refused" {
  cause    = "design"
  severity = "high"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:2109"

  match "error" {
    when = (
      terraform.failed != "plan" &&
      strcontains(pulumi.error, "previously-imported resources that still specify an ID may not be replaced")
    )
  }
}

resource_type "thing" {
  attribute "zone" {
    type      = string
    force_new = true
  }
}

existing "thing" "old" {
  state = { zone = "a" }
}

apply {
  resource "thing" "main" { zone = "b" }
  import {
    to = thing.main
    id = "old"
  }
}
