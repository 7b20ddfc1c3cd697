description = "A release has a block unflattened, and reads state that was stored with the raw state delta."
sdk         = "framework"

resource_type "thing" {
  block "rule" {
    attribute "host" { type = string }
  }
}

bridge {
  resource "thing" {
    field "rule" { max_items_one = true }
  }
}

apply {
  resource "thing" "main" {
    rule { host = "a" }
  }
}

upgrade {
  bridge {
    resource "thing" {
      field "rule" { max_items_one = false }
    }
  }
}

apply {
  resource "thing" "main" {
    rule { host = "a" }
  }
}

apply {
  resource "thing" "main" {
    rule { host = "b" }
  }
}
