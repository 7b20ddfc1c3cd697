resource_type "thing" {
  block "block" {
    nesting      = "set"
    as_attribute = true
    attribute "item" {
      type      = list(map(string))
      max_items = 1
    }
  }
}

apply {
  resource "thing" "main" { block = [{ item = null }, { item = [] }] }
}
