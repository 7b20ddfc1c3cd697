description = "A Framework resource's private state is not handed to Delete, nor to the plan of its replacement."
sdk         = "framework"

known "framework-private-state-lost" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_delete.go:28"

  match "inputs" {
    when = (
      sdk == "framework" && part == "private" && pulumi.kind == "null" && (callback == "delete" ||
      callback == "plan" && terraform.action == "replace")
    )
  }
}

resource_type "thing" { private = { token = "t-1" } }

apply {
  resource "thing" "main" {}
}

destroy {}
