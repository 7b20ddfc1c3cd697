description = "A release has a block unflattened, and reads state that was stored without the raw state delta."

resource_type "thing" {
  block "rule" {
    attribute "host" { type = string }
  }
}

bridge {
  raw_state_delta = false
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
    raw_state_delta = true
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
