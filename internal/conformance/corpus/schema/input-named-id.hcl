description = "A required input is named id."
sdk         = "framework"

resource_type "thing" {
  attribute "id" {
    type      = string
    required  = true
    force_new = true
  }
  attribute "name" { type = string }
}

apply {
  resource "thing" "main" { id = "given" }
}

apply {
  resource "thing" "main" {
    id   = "given"
    name = "a"
  }
}

refresh {}
