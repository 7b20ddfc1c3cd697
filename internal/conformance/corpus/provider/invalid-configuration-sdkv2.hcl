description = "The provider configuration lacks a required attribute, fails a validator, and has conflicting attributes."

provider_schema {
  attribute "region" {
    type     = string
    required = true
    valid    = value != "nowhere"
  }
  attribute "key" {
    type           = string
    conflicts_with = ["token"]
  }
  attribute "token" { type = string }
  attribute "legacy" {
    type       = string
    deprecated = "use token"
  }
}

resource_type "thing" {}

plan {
  provider "crosstest" {}
  resource "thing" "main" {}
}

plan {
  provider "crosstest" { region = "nowhere" }
  resource "thing" "main" {}
}

plan {
  provider "crosstest" {
    region = "a"
    key    = "k"
    token  = "t"
  }
  resource "thing" "main" {}
}

plan {
  provider "crosstest" {
    region = "a"
    legacy = "l"
  }
  resource "thing" "main" {}
}
