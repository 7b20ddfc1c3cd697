description = "An explicit provider gets its arguments as typed values, and then changes them."

pulumi {
  explicit_provider        = true
  typed_provider_arguments = true
}

provider_schema {
  attribute "size" {
    type    = number
    integer = true
  }
  attribute "enabled" { type = bool }
  attribute "items" { type = list(string) }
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
    size    = 3
    enabled = true
    items   = ["a"]
    token   = "token-one"
    role { arn = sensitive("role-one") }
  }
  resource "thing" "main" {}
}

apply {
  provider "crosstest" {
    size  = 4
    items = []
  }
  resource "thing" "main" {}
}
