description = "An import that creates the default provider stores its configuration as given, not as CheckConfig returned it. A sensitive setting that is not secret in the stack's configuration is then stored in plaintext."

known "import-stores-provider-secret" {
  cause    = "engine"
  severity = "critical"
  source   = "pulumi/pkg/resource/deploy/import.go:454"

  match "secrecy" {
    when = (
      step == "import" && address == "provider" && field.sensitive && !resource.marks_values &&
      contains(["checkpoint_inputs", "checkpoint_outputs"], part)
    )
  }
}

provider_schema {
  attribute "password" {
    type      = string
    sensitive = true
  }
}

resource_type "disk" {}

apply {
  provider "crosstest" { password = "not-a-real-one" }
}

existing "disk" "old" {}

import "disk" "main" { id = "old" }
