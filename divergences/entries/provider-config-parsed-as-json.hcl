description = "A string for a dynamic or flattened field of a provider's configuration is parsed as JSON."
sdk         = "framework"

known "provider-config-parsed-as-json" {
  cause       = "bridge"
  severity    = "high"
  source      = "pulumi-terraform-bridge/pkg/tfbridge/config_encoding.go:70"
  lossy_input = true

  match "error" {
    when = (
      terraform.failed != "plan" && anytrue([for f in provider.schema : f.dynamic || f.flattened]) &&
      can(regex("invalid character '.+' (looking for|after|in)|unexpected end of JSON input", pulumi.error))
    )
  }
  match "inputs" {
    when = (
      callback == "configure" && field.dynamic && terraform.kind == "string" &&
      try(jsondecode(terraform.value), {}) == pulumi.value
    )
  }
  match "inputs" {
    when = (
      callback == "configure" && part == "config" && field.flattened && terraform.text == "[\"\"]" &&
      pulumi.text == "[]"
    )
  }
  match "inputs" {
    when = (
      callback == "configure" && part == "config" && field.flattened && terraform.length == 1 &&
      pulumi.value == [jsonencode(jsondecode(terraform.value[0]))]
    )
  }
}

provider_schema {
  attribute "address" { type = any }
}

resource_type "thing" {}

apply {
  resource "thing" "main" {}
  provider "crosstest" { address = "a" }
}
