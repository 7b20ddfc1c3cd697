description = "While a provider's configuration is unknown, Pulumi previews its resources without the provider, where Terraform configures it with unknowns and plans."

known "unknown-provider-config" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/plugin/provider_plugin.go:1110"

  match "inputs" {
    when = (
      callback == "configure" && (terraform.has_unknown && (pulumi.kind == "null" || origin.dependency) ||
      part == "getters" && terraform.config_unknown && terraform.zero && origin.config &&
      contains(known_in_config, "unknown-provider-config"))
    )
  }
  match "calls" {
    when = (
      resource.provider_unknown && contains(["plan", "read_data"], callback) && pulumi.length < terraform.length
    )
  }
  match "planned" { when = resource.provider_unknown && contains(["null", "unknown"], pulumi.kind) }
}

provider_schema {
  attribute "endpoint" { type = string }
}

resource_type "node" {}

apply {
  provider "crosstest" {
    alias    = "inner"
    endpoint = node.first.id
  }

  resource "node" "first" {}

  resource "node" "second" { provider = crosstest.inner }
}
