description = "A Framework resource's Delete is given the state that an earlier release stored, without its upgrader being run."
sdk         = "framework"

known "framework-delete-skips-upgrade" {
  cause    = "bridge"
  severity = "critical"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_delete.go:28"

  match "inputs" {
    when = (
      sdk == "framework" && callback == "delete" && part == "state" && pulumi.stale && !plugin.earlier && origin.old_state
    )
  }
}

resource_type "thing" {
  attribute "label" { type = string }
}

apply {
  resource "thing" "main" { label = "a" }
}

upgrade {
  resource_type "thing" {
    version = 1
    attribute "name" { type = string }
    upgrader "0" {
      state = { name = old.label }
    }
  }
}

# This changes nothing but the provider, so that the new release deletes the resource.
apply {
  resource "thing" "main" { name = "a" }
}

destroy {}
