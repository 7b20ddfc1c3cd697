sdk = "framework"

resource_type "thing" {
  attribute "zone" {
    type      = list(string)
    min_items = 1
  }
}

bridge {
  resource "thing" {
    field "zone" { max_items_one = true }
  }
}

apply {
  resource "thing" "main" {}
}
