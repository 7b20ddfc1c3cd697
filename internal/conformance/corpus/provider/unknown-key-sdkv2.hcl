description = "The provider configuration has a misspelled key that only Pulumi receives."

provider_schema {
  attribute "region" { type = string }
}

resource_type "thing" {}

plan {
  provider "crosstest" {
    region = "a"
    lifecycle { pulumi_inputs = { region = "a", regoin = "b" } }
  }
  resource "thing" "main" {}
}
