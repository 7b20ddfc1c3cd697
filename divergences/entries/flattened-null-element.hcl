description = "A flattened list whose one element is null cannot be told from an empty one. The bridge fails when SDKv2 stores such a list, as it does for an empty map."

known "flattened-null-element" {
  cause       = "bridge"
  severity    = "critical"
  source      = "pulumi-terraform-bridge/pkg/tfbridge/rawstate.go:566"
  lossy_input = true

  match "error" {
    when = (
      sdk == "sdkv2" && terraform.failed != "plan" &&
      strcontains(pulumi.error, "recovered raw state does not byte-for-byte match") &&
      anytrue([for f in schema : f.flattened && !f.nested])
    )
  }
  match "value" {
    when = (
      field.flattened && !field.block && terraform.text == "[null]" && contains(["null", "[]"], pulumi.text)
    )
  }
}

resource_type "thing" {
  attribute "action" {
    type      = list(map(string))
    max_items = 1
  }
}

apply {
  resource "thing" "main" { action = [{}] }
}
