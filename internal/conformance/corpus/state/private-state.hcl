description = "Private state reaches every later operation."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  private = { key = "text" }
}

apply {
  resource "thing" "main" { name = "a" }
}

apply {
  resource "thing" "main" { name = "b" }
}

refresh {}

destroy {}
