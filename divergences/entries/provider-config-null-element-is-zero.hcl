description = "In SDKv2's Configure, the getters return a null element of a map as its zero value. Under Terraform they leave it out."

known "provider-config-null-element-is-zero" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider.go:188"

  match "inputs" {
    when = (
      sdk == "sdkv2" && callback == "configure" && part == "getters" && field.type == "map" &&
      terraform.text_without_zeros == pulumi.text_without_zeros && origin.config
    )
  }
}

provider_schema {
  attribute "tags" { type = map(string) }
}

resource_type "thing" {}

apply {
  provider "crosstest" { tags = { a = null } }

  resource "thing" "main" {}
}
