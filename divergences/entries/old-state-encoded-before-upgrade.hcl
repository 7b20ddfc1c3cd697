description = "State without a raw state delta is encoded with the new Framework schema before its upgrader runs, which fails if a list has become an object."

known "old-state-encoded-before-upgrade" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/resource_state.go:263"
  link     = "https://github.com/pulumi/pulumi-cloudflare/issues/1284"

  match "error" {
    when = (
      sdk == "framework" && contains(earlier, "upgrade") && pulumi.failed == "plan" && (address == "" || pulumi.stale) &&
      strcontains(pulumi.error, "Error calling EncodePropertyMap: objectEncoder failed on property") &&
      strcontains(pulumi.error, "Expected an Object PropertyValue, found [")
    )
  }
}

resource_type "portal" {
  block "rules" {
    attribute "ttl" { type = number }
  }
}

bridge { raw_state_delta = false }

apply {
  resource "portal" "main" {}
}

upgrade {
  sdk = "framework"

  resource_type "portal" {
    version = 1
    block "rules" {
      nesting      = "single"
      as_attribute = true
      attribute "ttl" { type = number }
    }
    upgrader "0" { state = { rules = one(old.rules) } }
  }

  bridge {}
}

plan {
  resource "portal" "main" {}
}
