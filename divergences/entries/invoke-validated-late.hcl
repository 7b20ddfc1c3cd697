description = "A data source with an unknown argument is validated in Terraform's plan. Pulumi finds the error only in up, after it has changed other resources."

known "invoke-validated-late" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/source_eval.go:1025"

  match "error" {
    when = (
      callback == "" && part == "plan" && pulumi.failed == "apply" && strcontains(lower(pulumi.error), "invo")
    )
  }
}

resource_type "thing" {}

data_source "lookup" {
  attribute "name" { type = string }
  attribute "zone" {
    type  = string
    valid = value != "bad"
  }
}

apply {
  resource "thing" "main" {}
  data "lookup" "main" {
    name = thing.main.id
    zone = "bad"
  }
}
