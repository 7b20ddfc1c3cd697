description = "ForceNew in the bridge's settings for an SDKv2 field replaces nothing, because the provider's own plan overrides it."

known "force-new-override-ignored" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/provider.go:1276"

  match "action" {
    when = (
      sdk == "sdkv2" && part == "" && terraform.value == "replace" && pulumi.value == "update" &&
      length(replace_fields) > 0 && alltrue([for f in replace_fields : f.bridge_force_new && !f.force_new])
    )
  }
}

resource_type "disk" {
  attribute "zone" { type = string }
}

bridge {
  resource "disk" {
    field "zone" { force_new = true }
  }
}

apply {
  resource "disk" "main" { zone = "a" }
}

apply {
  resource "disk" "main" { zone = "b" }
}
