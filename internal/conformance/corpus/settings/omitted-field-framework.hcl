description = "An omitted computed attribute is in neither the schema nor the inputs."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "internal" {
    type     = string
    optional = true
    computed = true
  }
}

bridge {
  resource "thing" {
    field "internal" { omit = true }
  }
}

apply {
  resource "thing" "main" { name = "a" }
}

apply {
  resource "thing" "main" { name = "b" }
}

refresh {}
