description = "PreConfigureCallback marks values of the wrong type as secrets, and the type checker must not reveal them."

provider_schema {
  attribute "user" { type = string }
  attribute "items" { type = list(string) }
  block "rule" {
    attribute "host" { type = string }
  }
}

resource_type "thing" {}

bridge {
  provider { pre_configure_secrets = true }
}

plan {
  provider "crosstest" {
    lifecycle { pulumi_inputs = { items = [["hidden-value"]] } }
  }
  resource "thing" "main" {}
}

plan {
  provider "crosstest" {
    lifecycle { pulumi_inputs = { rules = [{ host = { a = "hidden-value" } }] } }
  }
  resource "thing" "main" {}
}
