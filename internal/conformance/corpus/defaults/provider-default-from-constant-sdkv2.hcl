description = "The bridge takes provider defaults of each type from a constant."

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
      default { value = "a" }
    }
    field "size" {
      default { value = 3 }
    }
    field "ratio" {
      default { value = 0.5 }
    }
    field "enabled" {
      default { value = true }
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
