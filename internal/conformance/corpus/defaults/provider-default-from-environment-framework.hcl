description = "The bridge takes provider defaults of each type from an environment variable."
sdk         = "framework"

provider_schema {
  attribute "user" { type = string }
  attribute "size" {
    type    = number
    integer = true
  }
  attribute "ratio" { type = number }
  attribute "enabled" { type = bool }
}

resource_type "thing" {}

bridge {
  provider {
    field "user" {
      default { env = "a" }
    }
    field "size" {
      default { env = "3" }
    }
    field "ratio" {
      default { env = "0.5" }
    }
    field "enabled" {
      default { env = "true" }
    }
  }
}

apply {
  provider "crosstest" {}
  resource "thing" "main" {}
}

apply {
  provider "crosstest" { user = "b" }
  resource "thing" "main" {}
}
