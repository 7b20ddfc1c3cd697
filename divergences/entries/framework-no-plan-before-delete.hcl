description = "A Framework resource's ModifyPlan is never called before a delete, so Pulumi deletes a resource whose provider refuses that."
sdk         = "framework"

known "framework-no-plan-before-delete" {
  cause    = "bridge"
  severity = "critical"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_delete.go:28"

  match "calls" {
    severity = "low"
    when = (
      sdk == "framework" && part == "before_delete" && pulumi.length == 0
    )
  }
  match "error" {
    when = (
      sdk == "framework" && callback == "plan" && terraform.failed == "plan" && pulumi.failed == "" &&
      pulumi.action == "delete"
    )
  }
}

resource_type "vault" {
  attribute "protected" { type = bool }
  plan_rule {
    when  = new == null && old.protected
    error = "termination protection is enabled"
  }
}

apply {
  resource "vault" "scratch" { protected = false }

  resource "vault" "main" { protected = true }
}

apply {
  resource "vault" "main" { protected = true }
}

destroy {}
