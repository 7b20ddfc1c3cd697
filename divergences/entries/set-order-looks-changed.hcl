description = "With accurate previews, a Framework list attribute looks changed when a set inside it is stored in another order than it is written in."
sdk         = "framework"

known "set-order-looks-changed" {
  cause    = "bridge"
  severity = "medium"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/detailed_diff.go:473"

  match "paths" {
    when = (
      sdk == "framework" && resource.accurate_previews && part == "changes" && pulumi.value && terraform.respelt &&
      anytrue([for f in schema : f.type == "set" || f.holds_set])
    )
  }
}

resource_type "thing" {
  block "status" {
    block "port_80" {
      as_attribute = true
      optional     = true
      computed     = true
      attribute "key_name" { type = set(number) }
    }
  }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" {
    status { port_80 = [{ key_name = [100000000000000000000, 2] }] }
    status {}
  }
}

plan {
  resource "thing" "main" {
    status { port_80 = [{ key_name = [100000000000000000000, 2] }] }
    status {}
  }
}
