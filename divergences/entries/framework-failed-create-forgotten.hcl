description = "A Framework resource whose Create fails but returns its state is not recorded, and so is never deleted."
sdk         = "framework"

known "framework-failed-create-forgotten" {
  cause    = "bridge"
  severity = "critical"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_create.go:28"
  link     = "https://github.com/pulumi/pulumi-terraform-bridge/issues/1495"

  match "state" {
    when = (
      sdk == "framework" && path == "" && part == "" && pulumi.kind == "null" && terraform.failed == "apply" &&
      pulumi.failed == "apply" && contains(terraform.failed_calls, "create")
    )
  }
  match "state" {
    when = (
      sdk == "framework" && path != "" && part == "" && resource.create_before_destroy &&
      contains(terraform.failed_calls, "create") && pulumi.unchanged
    )
  }
}

resource_type "thing" {
  fail "create" { keep = true }
}

apply {
  resource "thing" "main" {}
}
