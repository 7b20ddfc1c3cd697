resource_type "thing" {
  attribute "zone" {
    type      = list(string)
    required  = true
    max_items = 1
  }
}

apply {
  resource "thing" "main" { zone = [] }
}
