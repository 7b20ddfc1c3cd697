description = "An SDKv2 data source's map loses an element whose key is # or %, the marks that the SDK's flat state counts with."

known "data-source-map-key-dropped" {
  cause    = "bridge"
  severity = "medium"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider.go:154"

  match "state" {
    when = (
      sdk == "sdkv2" && resource.data && part == "result" && pulumi.kind == "null" &&
      can(regex("\\[\"[#%]\"\\]$", path))
    )
  }
}

data_source "lookup" {
  attribute "port_80" { type = map(number) }
}

apply {
  data "lookup" "main" { port_80 = { "#" = 1 } }
}
