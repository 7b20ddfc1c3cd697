description = "MaxItemsOne flattens a list, a set and a block that allow several elements."
sdk         = "framework"

resource_type "thing" {
  attribute "items" { type = list(string) }
  attribute "hosts" { type = set(string) }
  block "rule" {
    attribute "host" { type = string }
  }
}

bridge {
  resource "thing" {
    field "items" { max_items_one = true }
    field "hosts" { max_items_one = true }
    field "rule" { max_items_one = true }
  }
}

apply {
  resource "thing" "main" {
    items = ["a"]
    hosts = ["a"]
    rule { host = "a" }
  }
}

apply {
  resource "thing" "main" {
    items = ["b"]
    hosts = ["b"]
    rule { host = "b" }
  }
}

refresh {}

apply {
  resource "thing" "main" {}
}
