description = "A secret input of an explicit provider has the wrong type."

pulumi {
  explicit_provider        = true
  typed_provider_arguments = true
}

provider_schema {
  attribute "user" { type = string }
  attribute "items" { type = list(string) }
  block "rule" {
    attribute "host" { type = string }
  }
}

resource_type "thing" {}

plan {
  provider "crosstest" {
    lifecycle { pulumi_inputs = { user = sensitive(["hidden-value"]) } }
  }
  resource "thing" "main" {}
}
