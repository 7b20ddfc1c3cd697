description = "A scalar, an element, a whole collection and a block are unknown in the preview of an update."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "items" { type = list(string) }
  attribute "hosts" { type = set(string) }
  attribute "tags" { type = map(string) }
  block "rule" {
    attribute "host" { type = string }
  }
}

resource_type "source" {}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" {
    name  = "a"
    items = ["a", "b"]
    hosts = ["a"]
    tags  = { a = "1" }
    rule { host = "a" }
  }
}

plan {
  resource "source" "main" {}
  resource "thing" "main" {
    name  = source.main.id
    items = ["a", source.main.id]
    hosts = ["a", source.main.id]
    tags  = { a = source.main.id }
    rule { host = source.main.id }
  }
}

plan {
  resource "source" "main" {}
  resource "thing" "main" {
    items = split("-", source.main.id)
    hosts = split(",", source.main.id)
    tags  = { (source.main.id) = "1" }
    dynamic "rule" {
      for_each = split(",", source.main.id)
      content { host = rule.value }
    }
  }
}
