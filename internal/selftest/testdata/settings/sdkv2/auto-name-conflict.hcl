resource_type "thing" {
  attribute "name" {
    type           = string
    conflicts_with = ["prefix"]
  }
  attribute "prefix" { type = string }
}

bridge {
  resource "thing" {
    field "name" { auto_name = true } # setting
  }
}

apply {
  resource "thing" "named" {}

  resource "thing" "prefixed" { prefix = "p" }
}
