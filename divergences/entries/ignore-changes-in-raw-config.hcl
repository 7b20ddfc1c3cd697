description = "Under ignore_changes the raw config holds Pulumi's old input. Terraform's holds the old state while planning and the new value in Update."

known "ignore-changes-in-raw-config" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:3243"

  match "inputs" {
    when = (
      resource.ignores_path && part == "config" && (origin.old_config || origin.program || origin.old_state)
    )
  }
}

resource_type "thing" {
  attribute "label" { type = string }
  attribute "size" { type = number }
}

apply {
  resource "thing" "main" { label = "a" }
}

apply {
  resource "thing" "main" {
    label = "b"
    size  = 1
    lifecycle { ignore_changes = [label] }
  }
}
