description = "A map element whose key is one of the bridge's own, such as __meta, never reaches an SDKv2 provider, and is left out of diffs."

known "reserved-map-key-dropped" {
  cause       = "bridge"
  severity    = "high"
  source      = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:1341"
  lossy_input = true

  match "paths" { when = terraform.value && can(regex("\\[\"__(meta|defaults)\"\\]", path)) }
  match "diff" { when = part == "displayed" && pulumi.value.kind == "none" && strcontains(path, "[\"__") }
  match "program" { when = pulumi.kind == "null" && endswith(path, "[\"__defaults\"]") }
  match "value" {
    when = (
      sdk == "sdkv2" && (contains(losses, "reserved_key") || pulumi.kind == "null" &&
      can(regex("\\[\"__(meta|defaults)\"\\]$", path)))
    )
  }
}

resource_type "thing" {
  attribute "tags" { type = map(string) }
}

apply {
  resource "thing" "main" {
    tags = { __meta = "a" }
  }
}
