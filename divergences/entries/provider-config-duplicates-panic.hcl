description = "Pulumi keeps the duplicates in a set of a provider's configuration, which Terraform drops. With two empty blocks, SDKv2's getter panics."

known "provider-config-duplicates-panic" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider.go:188"

  match "inputs" {
    when = (
      sdk == "sdkv2" && contains(["configure", "read_data"], callback) && part == "getters" &&
      pulumi.value == "(the getter panics)" && pulumi.has_empty_block
    )
  }
}

provider_schema {
  block "defaults" {
    block "tags" {
      nesting = "set"
      attribute "item" { type = string }
    }
  }
}

resource_type "thing" {}

apply {
  provider "crosstest" {
    defaults {
      tags {}
      tags {}
    }
  }

  resource "thing" "main" {}
}
