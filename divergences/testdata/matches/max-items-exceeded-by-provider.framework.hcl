sdk = "framework"

resource_type "thing" {
  attribute "zone" {
    type      = list(string)
    normalize = concat(value, ["b"])
  }
}

bridge {
  resource "thing" {
    field "zone" { max_items_one = true }
  }
}

apply {
  resource "thing" "main" { zone = ["a"] }
}

refresh {}
