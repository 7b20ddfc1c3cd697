description = "Pulumi's import validates the state that was read as if it were configuration, and so warns of deprecated fields."
sdk         = "framework"

known "import-validates-state" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/provider.go:1654"

  match "error" { when = step == "import" && part == "warning" && callback == "" && terraform.kind == "null" }
}

resource_type "thing" {
  attribute "label" {
    type       = string
    deprecated = "Use name."
  }
}

existing "thing" "old" {
  state = { label = "a" }
}

import "thing" "main" { id = "old" }
