description = "A Framework resource cannot be deleted or replaced right after a release has changed the shape of its state, because Delete does not upgrade it."
sdk         = "framework"

known "framework-delete-of-old-shape-fails" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_delete.go:28"

  match "error" {
    when = (
      sdk == "framework" && contains(earlier, "upgrade") && terraform.kind == "null" && pulumi.failed == "apply" &&
      (address == "" || pulumi.stale) && strcontains(pulumi.error, "objectEncoder failed on property")
    )
  }
}

resource_type "thing" {
  block "tags" { max_items = 1 }
}

pulumi { explicit_provider = true }

apply {
  provider "crosstest" {}

  resource "thing" "main" {
    tags {}
  }
}

upgrade {
  bridge { auto_aliasing = false }

  resource_type "thing" {
    block "tags" {}
  }
}

apply {
  provider "crosstest" {}
}
