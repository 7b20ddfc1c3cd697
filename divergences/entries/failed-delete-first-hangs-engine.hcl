description = "With --continue-on-error, the engine hangs when the delete of a delete-before-replace fails. Unless the case says always_continue_on_error, crosstest avoids that flag where a delete can fail."

known "failed-delete-first-hangs-engine" {
  cause    = "engine"
  severity = "high"
  source   = "pulumi/pkg/resource/deploy/step_executor.go:487"

  match "error" { when = part == "hang" && contains(pulumi.failed_calls, "delete") }
}

resource_type "disk" {
  attribute "zone" {
    type      = string
    force_new = true
  }

  fail "delete" { message = "the disk is in use" }
}

pulumi { always_continue_on_error = true }

apply {
  resource "disk" "main" { zone = "a" }
}

apply {
  resource "disk" "main" { zone = "b" }
}
