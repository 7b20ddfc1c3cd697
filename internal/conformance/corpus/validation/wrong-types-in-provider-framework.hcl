description = "Plain and secret provider inputs have the wrong type."
sdk         = "framework"

provider_schema {
  attribute "user" { type = string }
  attribute "size" { type = number }
  attribute "enabled" { type = bool }
  attribute "items" { type = list(string) }
  attribute "tags" { type = map(string) }
  block "rule" {
    attribute "host" { type = string }
  }
}

resource_type "thing" {}

plan {
  provider "crosstest" {
    lifecycle { pulumi_inputs = { user = ["wrong-value"] } }
  }
  resource "thing" "main" {}
}

plan {
  provider "crosstest" {
    lifecycle { pulumi_inputs = { rules = [{ host = { a = "wrong-value" } }] } }
  }
  resource "thing" "main" {}
}

plan {
  provider "crosstest" {
    lifecycle { pulumi_inputs = { user = sensitive(["hidden-value"]) } }
  }
  resource "thing" "main" {}
}

plan {
  provider "crosstest" {
    lifecycle { pulumi_inputs = { rules = sensitive([{ host = { a = "hidden-value" } }]) } }
  }
  resource "thing" "main" {}
}
