description = "The provider configuration has a value of each type, and then changes and loses them."
sdk         = "framework"

provider_schema {
  attribute "user" { type = string }
  attribute "size" {
    type    = number
    integer = true
  }
  attribute "ratio" { type = number }
  attribute "enabled" { type = bool }
  attribute "items" { type = list(string) }
  attribute "tags" { type = map(string) }
  attribute "token" {
    type      = string
    sensitive = true
  }
  block "role" {
    attribute "arn" { type = string }
  }
}

resource_type "thing" {}

apply {
  provider "crosstest" {
    user    = "[1]"
    size    = 3
    ratio   = 0.5
    enabled = false
    items   = ["a"]
    tags    = { a = "1" }
    token   = "token-one"
    role { arn = sensitive("role-one") }
  }
  resource "thing" "main" {}
}

apply {
  provider "crosstest" {
    user  = ""
    size  = 0
    items = []
    tags  = {}
    token = "token-two"
  }
  resource "thing" "main" {}
}
