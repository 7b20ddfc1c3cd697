description = "A dynamic attribute keeps the type of a list, a set, a map, a tuple and a null."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "anything" { type = any }
}

apply {
  resource "thing" "main" {
    name     = "a"
    anything = { items = tolist(["a"]), hosts = toset(["a"]), tags = tomap({ a = 1 }), pair = ["a", 1], none = tostring(null) }
  }
}

apply {
  resource "thing" "main" {
    name     = "b"
    anything = { items = tolist(["a"]), hosts = toset(["a"]), tags = tomap({ a = 1 }), pair = ["a", 1], none = tostring(null) }
  }
}

refresh {}
