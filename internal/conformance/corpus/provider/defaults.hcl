description = "Omitted provider attributes have zero and nonzero defaults."

provider_schema {
  attribute "region" {
    type    = string
    default = "north"
  }
  attribute "suffix" {
    type    = string
    default = ""
  }
  attribute "retries" {
    type    = number
    default = 0
  }
  attribute "verify" {
    type    = bool
    default = false
  }
}

resource_type "thing" {}

apply {
  provider "crosstest" {}
  resource "thing" "main" {}
}

apply {
  provider "crosstest" { region = "south" }
  resource "thing" "main" {}
}

apply {
  provider "crosstest" {}
  resource "thing" "main" {}
}
