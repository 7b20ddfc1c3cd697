description = "In Configure and in a data source, SDKv2's getters mix up an empty element of a set with another, and do so differently under the two tools."

known "provider-config-set-getters" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider.go:188"

  match "inputs" {
    when = (
      sdk == "sdkv2" && contains(["configure", "read_data"], callback) && part == "getters" && origin.config &&
      (in_set || field.type == "set") && (terraform.text_without_zeros == pulumi.text_without_zeros ||
      terraform.collides != pulumi.collides || terraform.has_empty_block)
    )
  }
}

provider_schema {
  block "proxy" {
    nesting = "set"
    attribute "hosts" { type = list(string) }
  }
}

resource_type "thing" {}

apply {
  resource "thing" "main" {}
  provider "crosstest" {
    proxy {}
    proxy { hosts = ["c", "A"] }
  }
}
