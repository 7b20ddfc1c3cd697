description = "Terraform fails a provider whose result or final plan contradicts its plan. Pulumi makes no such check."
sdk         = "framework"

known "provider-consistency-unchecked" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_plan.go:42"

  match "error" {
    when = (
      contains(["", "plan", "own_error"], part) && pulumi.kind == "null" &&
      can(regex("^Provider (produced|returned) (inconsistent|invalid)", terraform.error))
    )
  }
}

resource_type "thing" {
  attribute "label" { type = string }
  plan_rule {
    set = { label = "other" }
  }
}

apply {
  resource "thing" "main" { label = "a" }
}
