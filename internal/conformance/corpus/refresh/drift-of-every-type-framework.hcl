description = "A refresh finds changed, added and removed values in inputs of each type."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "extra" { type = string }
  attribute "size" { type = number }
  attribute "items" { type = list(string) }
  attribute "tags" { type = map(string) }
  block "rule" {
    attribute "host" { type = string }
    attribute "uid" {
      type     = string
      computed = true
    }
  }
}

apply {
  resource "thing" "main" {
    name  = "a"
    size  = 1
    items = ["a", "b"]
    tags  = { a = "1" }
    rule { host = "a" }
  }
}

drift "thing.main" { state = { name = "b", extra = "x", size = 2, items = ["b"], tags = { b = "2" }, rule = [{ host = "b", uid = "u" }, { host = "c", uid = "v" }] } }

refresh {}

drift "thing.main" { state = { name = "", size = 0, items = [], tags = {}, rule = [] } }

refresh {}

apply {
  resource "thing" "main" {
    name  = "a"
    size  = 1
    items = ["a", "b"]
    tags  = { a = "1" }
    rule { host = "a" }
  }
}
