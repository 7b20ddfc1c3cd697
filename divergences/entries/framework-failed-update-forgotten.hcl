description = "The state that a Framework Update returns along with its error is not stored."
sdk         = "framework"

known "framework-failed-update-forgotten" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_update.go:30"

  match "state" {
    when = (
      sdk == "framework" && part == "" && path != "" && contains(terraform.failed_calls, "update") &&
      contains(pulumi.failed_calls, "update") && pulumi.unchanged
    )
  }
}

resource_type "thing" {
  attribute "label" { type = string }
  fail "update" { keep = true }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" { label = "a" }
}
