resource_type "thing" {
  attribute "name" { type = string }
}

bridge {
  resource "thing" {
    field "name" { auto_name = true } # setting
  }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "moved" {}

  moved {
    from = thing.main
    to   = thing.moved
  }
}

apply {
  resource "thing" "moved" { name = "explicit" }
}

apply {
  resource "thing" "moved" {}
}
