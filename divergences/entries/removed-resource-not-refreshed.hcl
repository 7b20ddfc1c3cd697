description = "With --refresh and --run-program, Pulumi refreshes only the resources that the program registers, so it deletes a removed one without reading it first."

known "removed-resource-not-refreshed" {
  cause    = "engine"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/deployment_executor.go:553"

  match "calls" {
    when = (
      resource.refreshes_with_program && terraform.action == "delete" && pulumi.action == "delete" &&
      join(" ", terraform.value) == join(" ", concat(["read"], pulumi.value))
    )
  }
}

resource_type "disk" {}

apply {
  resource "disk" "main" {}
}

apply {
  refresh     = true
  run_program = true
}
