description = "When ignore_changes names an attribute of a block that the update adds, Terraform keeps the new value. Pulumi removes it from the inputs."

known "ignore-changes-drops-new-value" {
  cause    = "design"
  severity = "medium"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:3243"

  match "value" { when = resource.ignores_missing && resource.ignores_path && pulumi.kind == "null" }
}

resource_type "thing" {
  block "zone" {
    max_items = 1
    attribute "name" { type = string }
  }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" {
    zone { name = "a" }
    lifecycle { ignore_changes = [zone[0].name] }
  }
}
