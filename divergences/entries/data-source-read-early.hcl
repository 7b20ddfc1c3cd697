description = "Terraform puts off reading a data source until a dependency has been updated. Pulumi also reads it in the preview."

known "data-source-read-early" {
  cause       = "design"
  severity    = "low"
  source      = "pulumi/pkg/resource/deploy/source_eval.go:1025"
  lossy_input = true

  match "calls" {
    when = (
      callback == "read_data" && terraform.length < pulumi.length &&
      pulumi.length <= terraform.length + terraform.waiting_reads
    )
  }
}

resource_type "thing" {
  attribute "label" { type = string }
}

data_source "lookup" {
  attribute "name" { type = string }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" { label = "a" }
  data "lookup" "main" { name = thing.main.id }
}
