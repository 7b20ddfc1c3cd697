description = "Both halves of a muxed provider reject its configuration."

provider_schema {
  attribute "region" {
    type     = string
    required = true
  }
}

resource_type "older" {
  attribute "name" { type = string }
}

resource_type "newer" {
  sdk = "framework"
  attribute "name" { type = string }
}

plan {
  provider "crosstest" {}
  resource "older" "main" {}
}

plan {
  provider "crosstest" {
    region = "a"
    lifecycle { pulumi_inputs = { region = "a", regoin = "b" } }
  }
  resource "newer" "main" {}
}
