description = "An SDKv2 data source's result differs in which of null, zero and an empty block stands for a value that was not set."

known "data-source-zero-values" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider.go:154"

  match "state" {
    when = (
      sdk == "sdkv2" && resource.data && part == "result" &&
      terraform.text_without_zeros == pulumi.text_without_zeros
    )
  }
}

data_source "lookup" {
  block "filter" {
    attribute "name" { type = string }
  }
}

apply {
  data "lookup" "main" {
    filter {}
  }
}
