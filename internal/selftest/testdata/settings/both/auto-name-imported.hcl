resource_type "thing" {
  attribute "name" {
    type     = string
    optional = true
    computed = true
  }
}

bridge {
  resource "thing" {
    field "name" { auto_name = true } # setting
  }
}

existing "thing" "t-1" {
  state = { name = "found" }
}

import "thing" "main" { id = "t-1" }

apply {
  resource "thing" "main" {}

  resource "thing" "other" {}
}
