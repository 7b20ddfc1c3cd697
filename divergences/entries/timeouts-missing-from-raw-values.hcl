description = "An SDKv2 resource's custom timeouts are missing from its raw config, plan and state, but for the one of the operation at hand. Read gets the default."

known "timeouts-missing-from-raw-values" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider2.go:211"

  match "inputs" {
    when = (
      sdk == "sdkv2" && resource.has_timeouts && fields[0].name == "timeouts" && pulumi.kind == "null"
    )
  }
  match "inputs" {
    when = (
      sdk == "sdkv2" && resource.has_timeouts && callback == "read" && part == "timeout" &&
      pulumi.value == resource.read_timeout
    )
  }
}

resource_type "thing" {
  timeouts = { create = "10m" }
  attribute "label" { type = string }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" {
    timeouts { create = "5m" }
  }
}
