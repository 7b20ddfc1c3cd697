resource_type "thing" {
  block "x" {
    nesting   = "set"
    max_items = 1
    attribute "rule" {
      type      = map(string)
      sensitive = true
    }
  }
}

apply {
  resource "thing" "main" {
    x { rule = { a = "a" } }
  }
}
