description = "A refresh without drift overwrites a stored input with the state's value, where the provider keeps another value than it was given."

known "refresh-copies-state-to-inputs" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:1720"

  match "program" {
    when = (
      part == "stored_inputs" && step == "refresh" && field.name != "" && !field.write_only &&
      (pulumi.value == pulumi.before ||
      (in_set || field.type == "set") && terraform.text_without_zeros == pulumi.text_without_zeros ||
      in_set && pulumi.kind == "string" && strcontains(jsonencode(pulumi.before), jsonencode(pulumi.value)))
    )
  }
}

resource_type "thing" {
  attribute "name" {
    type          = string
    suppress_diff = lower(old) == lower(new)
  }
}

apply {
  resource "thing" "main" { name = "A" }
}

apply {
  resource "thing" "main" { name = "a" }
}

refresh {}
