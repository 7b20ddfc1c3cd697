description = "Pulumi replaces an SDKv2 resource for a ForceNew field in a set that has an empty block, though no path in it changes."

known "needless-replace-of-set" {
  cause    = "bridge"
  severity = "critical"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/provider.go:1276"

  match "action" {
    when = (
      sdk == "sdkv2" && part == "" && terraform.value != "replace" && pulumi.value == "replace" &&
      terraform.has_empty_block && anytrue([for f in schema : f.type == "set" && (f.force_new ||
      f.holds_force_new)])
    )
  }
}

resource_type "thing" {
  block "rule" {
    nesting = "set"
    block "outer" {
      force_new = true
      block "inner" {
        attribute "name" { type = string }
      }
    }
  }
  attribute "label" { type = string }
}

apply {
  resource "thing" "main" {
    label = "a"
    rule {
      outer {}
      outer {
        inner { name = "a" }
      }
    }
    rule {}
  }
}

apply {
  resource "thing" "main" {
    label = "b"
    rule {
      outer {}
      outer {
        inner { name = "a" }
      }
    }
    rule {}
  }
}
