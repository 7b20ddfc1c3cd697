description = "An absent block inside another SDKv2 block stays null in Pulumi's state, where Terraform makes it an empty list."

known "nested-block-stays-null" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider2.go:877"

  match "state" { when = sdk == "sdkv2" && length(fields) > 1 && field.block && terraform.zero && pulumi.kind == "null" }
}

resource_type "thing" {
  block "outer" {
    nesting = "set"
    block "inner" {}
  }
}

apply {
  resource "thing" "main" {
    outer {}
  }
}

apply {
  resource "thing" "main" {
    outer {}
  }
}
