resource_type "thing" {
  attribute "rule" {
    type      = list(set(set(number)))
    max_items = 1
  }
}

apply {
  resource "thing" "main" { rule = [[]] }
}
