description = "With ignore_changes on any path, SDKv2 panics on a set element that holds only empty blocks."

known "ignore-changes-nested-set-panic" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/plan_resource_change.go:99"

  match "error" {
    when = (
      sdk == "sdkv2" && resource.ignores_any && terraform.failed != "plan" &&
      strcontains(pulumi.error, "set item just set doesn't exist")
    )
  }
  match "inputs" {
    when = (
      resource.ignores_path && strcontains(pulumi.error, "set item just set doesn't exist") &&
      (pulumi.value == "(the getter panics)" || part == "old_getters" && pulumi.kind == "null")
    )
  }
}

resource_type "thing" {
  block "outer" {
    nesting  = "set"
    optional = true
    computed = true
    value    = [{}, { inner = [{}] }]
    block "inner" {
      nesting  = "set"
      optional = true
      computed = true
      block "leaf" {
        nesting   = "set"
        max_items = 1
        attribute "name" {
          type     = string
          computed = true
        }
      }
    }
  }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" {
    lifecycle { ignore_changes = [outer] }
  }
}
