description = "Secret makes one attribute secret and another plain."
sdk         = "framework"

resource_type "thing" {
  attribute "token" { type = string }
  attribute "label" {
    type      = string
    sensitive = true
  }
}

bridge {
  resource "thing" {
    field "token" { secret = true }
    field "label" { secret = false }
  }
}

apply {
  resource "thing" "main" {
    token = "token-one"
    label = "label-one"
  }
}

apply {
  resource "thing" "main" {
    token = "token-two"
    label = "label-two"
  }
}

refresh {}
