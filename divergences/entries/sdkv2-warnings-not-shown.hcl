description = "The warnings of SDKv2's Create, Read, Update, Delete and Configure are shown only with TF_LOG=WARN."

known "sdkv2-warnings-not-shown" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/diagnostics.go:50"
  link     = "https://github.com/pulumi/pulumi-terraform-bridge/issues/1819"

  match "error" {
    when = (
      sdk == "sdkv2" && part == "warning" && pulumi.kind == "null" &&
      contains(["create", "read", "update", "delete", "read_data", "configure"], callback)
    )
  }
}

resource_type "thing" {
  warn "create" { message = "this is slow" }
}

apply {
  resource "thing" "main" {}
}
