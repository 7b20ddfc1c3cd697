description = "When an unknown turns out to equal the old value, Terraform still replaces the resource. Pulumi diffs again and does not."

known "unknown-turns-out-equal" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:1905"

  match "calls" {
    when = (
      callback == "" && terraform.action == "replace" && contains(["", "update"], join(" ", pulumi.value)) &&
      (terraform.needless || pulumi.action == "replace" && pulumi.needless)
    )
  }
}

resource_type "thing" {
  attribute "zone" {
    type      = string
    force_new = true
  }
}

resource_type "source" {
  attribute "zone" {
    type     = string
    computed = true
    value    = "a"
  }
}

apply {
  resource "thing" "main" { zone = "a" }
}

apply {
  resource "thing" "main" { zone = source.main.zone }
  resource "source" "main" {}
}
