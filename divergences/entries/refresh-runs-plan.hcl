description = "A refresh runs CustomizeDiff or ModifyPlan, to word its diff, and so shows their warnings and fails with their errors."
sdk         = "framework"

known "refresh-runs-plan" {
  cause    = "engine"
  severity = "high"
  source   = "pulumi/pkg/resource/deploy/step.go:1696"

  match "error" {
    when = (
      step == "refresh" && callback == "plan" && terraform.kind == "null" && (part == "warning" ||
      pulumi.provider_error)
    )
  }
}

resource_type "thing" {
  attribute "label" { type = string }
  plan_rule {
    when  = old.label == "b"
    error = "this cannot change"
  }
}

apply {
  resource "thing" "main" { label = "a" }
}

drift "thing.main" {
  state = { label = "b" }
}

refresh {}
