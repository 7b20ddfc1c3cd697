description = "A refresh diffs the state against the stored inputs, so it displays an update without drift when those differ."

known "refresh-displays-pending-change" {
  cause    = "design"
  severity = "medium"
  source   = "pulumi/pkg/resource/deploy/step.go:1861"

  match "diff" {
    when = (
      part == "displayed" && step == "refresh" && terraform.value.kind == "none" && path != "" &&
      pulumi.value.input != pulumi.before &&
      (sdk == "framework" || pulumi.value.input != null || try(length(pulumi.before), 1) > 0)
    )
  }
}

resource_type "thing" {
  attribute "name" { type = string }
}

apply {
  resource "thing" "main" {}
}

drift "thing.main" {
  state = { name = "a" }
}

refresh {}

refresh {}
