description = "When a program removes its last resource, Pulumi deletes it with the default provider's stored configuration. Terraform uses the new one."

known "delete-with-old-provider-config" {
  cause    = "design"
  severity = "medium"
  source   = "pulumi/pkg/resource/deploy/default_providers.go:202"

  match "inputs" { when = callback == "configure" && plugin.only_deletes && origin.old_config }
}

provider_schema {
  attribute "token" { type = string }
}

resource_type "memo" {}

apply {
  provider "crosstest" { token = "old" }

  resource "memo" "main" {}
}

apply {
  provider "crosstest" { token = "new" }
}
