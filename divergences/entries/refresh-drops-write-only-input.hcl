description = "A refresh removes a write-only value from the stored inputs, because the state does not have it."
sdk         = "framework"

known "refresh-drops-write-only-input" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:1842"

  match "program" {
    when = (
      part == "stored_inputs" && step == "refresh" && field.write_only && pulumi.kind == "null"
    )
  }
}

resource_type "thing" {
  attribute "password" {
    type       = string
    write_only = true
  }
}

apply {
  resource "thing" "main" { password = "a" }
}

refresh {}
