description = "Nested attributes of each nesting, objects, tuples and dynamic values in the Framework."
sdk         = "framework"

resource_type "thing" {
  block "single_rule" {
    nesting      = "single"
    as_attribute = true
    attribute "host_name" { type = string }
  }
  block "list_rule" {
    nesting      = "list"
    as_attribute = true
    attribute "host_name" { type = string }
  }
  block "set_rule" {
    nesting      = "set"
    as_attribute = true
    attribute "host_name" { type = string }
  }
  block "map_rule" {
    nesting      = "map"
    as_attribute = true
    attribute "host_name" { type = string }
  }
  attribute "record" { type = object({ host_name = string }) }
  attribute "pair" { type = list(tuple([string, number])) }
  attribute "grid" { type = list(list(number)) }
  attribute "anything" { type = any }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" {
    single_rule = { host_name = "a" }
    list_rule   = [{ host_name = "a" }]
    set_rule    = [{ host_name = "a" }]
    map_rule    = { my_key = { host_name = "a" } }
    record      = { host_name = "a" }
    pair        = [["a", 1]]
    grid        = [[1], []]
    anything    = { my_key = [1, "a"] }
  }
}

apply {
  resource "thing" "main" {
    single_rule = {}
    map_rule    = { my_key = { host_name = "b" } }
    pair        = [["b", 1]]
  }
}
