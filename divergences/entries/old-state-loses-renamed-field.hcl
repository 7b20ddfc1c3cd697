description = "State without a raw state delta is read by the current Pulumi names, so a field that a release removes, renames or flattens loses its stored value."

known "old-state-loses-renamed-field" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:1406"

  match "inputs" {
    when = plugin.renamed_without_delta && part == "state" && (pulumi.kind == "null" || pulumi.zero) && terraform.kind != "null"
  }
}

resource_type "thing" {
  block "rule" {
    attribute "host" { type = string }
  }
}

bridge { raw_state_delta = false }

apply {
  resource "thing" "main" {
    rule { host = "a" }
  }
}

upgrade {
  bridge {
    resource "thing" {
      field "rule" { max_items_one = true }
    }
  }
}

apply {
  resource "thing" "main" {
    rule { host = "a" }
  }
}
