description = "In Configure and in a data source, which of two set elements with one hash SDKv2 keeps depends on their order. Terraform sorts them, and Pulumi does not."

known "colliding-element-by-program-order" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider.go:188"

  match "inputs" {
    when = (
      sdk == "sdkv2" && contains(["configure", "read_data"], callback) && part == "getters" &&
      terraform.collides && pulumi.collides && anytrue([for f in fields : f.hash]) && origin.config
    )
  }
}

provider_schema {
  attribute "ipv6_cidr" {
    type = set(string)
    hash = lower(jsonencode(self))
  }
}

resource_type "thing" {}

apply {
  provider "crosstest" {
    alias     = "other"
    ipv6_cidr = ["b", "B"]
  }

  resource "thing" "main" { provider = crosstest.other }
}
