description = "The arguments of a data source that is read at apply stay known in Terraform's plan. All of an invoke's result is unknown."

known "deferred-read-wholly-unknown" {
  cause       = "design"
  severity    = "medium"
  source      = "pulumi/pkg/resource/deploy/source_eval.go:1025"
  lossy_input = true

  match "inputs" {
    when = (
      resource.after_deferred_read && callback == "plan" && part == "config" && terraform.kind != "null" &&
      pulumi.kind == "unknown" && origin.dependency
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
  resource "thing" "main" { label = data.lookup.main.name }
  resource "thing" "first" {}
  data "lookup" "main" {
    name       = "a"
    depends_on = [thing.first]
  }
}
