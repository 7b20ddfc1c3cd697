description = "ignore_changes names attributes, elements, keys and nested attributes, some of which the state lacks."

resource_type "thing" {
  attribute "name" { type = string }
  attribute "items" { type = list(string) }
  attribute "tags" { type = map(string) }
  block "rule" {
    attribute "host" { type = string }
  }
}

apply {
  resource "thing" "main" {
    name  = "a"
    items = ["a"]
    tags  = { a = "1" }
    rule { host = "a" }
  }
}

plan {
  resource "thing" "main" {
    name  = "b"
    items = ["b", "c"]
    tags  = { a = "2", b = "2" }
    rule { host = "b" }
    lifecycle { ignore_changes = [name, items, tags, rule] }
  }
}

plan {
  resource "thing" "main" {
    name  = "b"
    items = ["b", "c"]
    tags  = { a = "2", b = "2" }
    rule { host = "b" }
    lifecycle { ignore_changes = [items[0], tags["a"], rule[0].host] }
  }
}

plan {
  resource "thing" "main" {
    name  = "b"
    items = ["b", "c"]
    tags  = { a = "2", b = "2" }
    rule { host = "b" }
    lifecycle { ignore_changes = [tags["b"]] }
  }
}
