description = "A block that is left out of an SDKv2 provider's or data source's configuration is null in the raw config, where Terraform has an empty list."

known "absent-block-null-in-config" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/cty.go:37"

  match "inputs" {
    when = (
      sdk == "sdkv2" && contains(["configure", "read_data"], callback) && part == "config" && field.block &&
      terraform.zero && pulumi.kind == "null"
    )
  }
}

provider_schema {
  block "proxy" {}
}

resource_type "thing" {}

apply {
  resource "thing" "main" {}
}
