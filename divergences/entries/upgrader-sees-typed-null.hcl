description = "In the JSON that a Framework upgrader is given, a null dynamic attribute is an object with a type, where Terraform has null."
sdk         = "framework"

known "upgrader-sees-typed-null" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/resource_state.go:277"

  match "inputs" { when = callback == "upgrade" && terraform.kind == "null" && pulumi.text == "{ type = \"dynamic\" }" }
}

resource_type "thing" {
  attribute "payload" { type = any }
}

apply {
  resource "thing" "main" {}
}

upgrade {
  resource_type "thing" {
    version = 1
    upgrader "0" {
      state = {}
    }
  }
}

apply {
  resource "thing" "main" {}
}
