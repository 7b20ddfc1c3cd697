description = "After an SDKv2 update has failed, Pulumi runs it again even if the program has gone back to what is stored."

known "failed-update-always-retried" {
  cause    = "design"
  severity = "medium"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:2062"

  match "action" {
    when = (
      sdk == "sdkv2" && terraform.value == "none" && pulumi.value == "update" && pulumi.tainted &&
      length(pulumi.paths) == 0
    )
  }
}

resource_type "thing" {
  attribute "label" { type = string }
  fail "update" {}
}

apply {
  resource "thing" "main" { label = "a" }
}

apply {
  resource "thing" "main" { label = "b" }
}

apply {
  resource "thing" "main" { label = "a" }
}
