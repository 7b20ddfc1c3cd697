description = "Where no detailed diff names a secret, Pulumi's display compares it after redaction, and so does not show its change."
sdk         = "framework"

known "secret-change-not-displayed" {
  cause    = "engine"
  severity = "medium"
  source   = "pulumi/pkg/engine/events.go:893"

  match "diff" {
    when = (
      part == "displayed" && pulumi.value.secret &&
      (pulumi.value.kind == "none" || in_set && terraform.value.kind == "none")
    )
  }
}

resource_type "thing" {
  attribute "token" { type = string }
}

apply {
  resource "thing" "main" { token = sensitive("a") }
}

plan {
  resource "thing" "main" { token = sensitive("b") }
}
