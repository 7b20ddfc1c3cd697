description = "After an upgrade, Pulumi refreshes and deletes a resource with the plugin that last deployed it, unless it runs the program or updates an explicit provider. Terraform uses the new release."

known "earlier-plugin-after-upgrade" {
  cause    = "design"
  severity = "medium"
  source   = "pulumi/pkg/resource/deploy/providers/registry.go:805"

  match "inputs" {
    when = (
      plugin.earlier && contains(["read", "delete"], callback) && pulumi.stale && (origin.old_state ||
      pulumi.kind == "null" || part == "timeout" && terraform.kind == "null" && pulumi.value == "20m0s")
    )
  }
  match "inputs" { when = plugin.refreshed_by_earlier && contains(["state", "old_getters"], part) && origin.any }
  match "inputs" { when = plugin.earlier && callback == "configure" && (origin.old_config || pulumi.kind == "null") }
  match "error" {
    when = (
      plugin.earlier && pulumi.stale && contains(["read", "delete", "upgrade"], callback) && part == "" &&
      (pulumi.kind == "null" || pulumi.provider_error)
    )
  }
}

resource_type "disk" {
  attribute "size" { type = number }
}

apply {
  resource "disk" "main" { size = 1 }
}

upgrade {
  resource_type "disk" {
    attribute "size" { type = number }
    attribute "tier" {
      type      = string
      force_new = true
    }
  }
}

drift "disk.main" {
  state = { tier = "fast" }
}

refresh {}

plan {
  resource "disk" "main" {
    size = 1
    tier = "fast"
  }
}
