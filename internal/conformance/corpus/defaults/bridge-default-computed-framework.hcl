description = "A default is computed from another input, which then changes."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "label" { type = string }
}

bridge {
  resource "thing" {
    field "label" {
      default { compute = "for-${self.name}" }
    }
  }
}

apply {
  resource "thing" "main" { name = "a" }
}

apply {
  resource "thing" "main" { name = "b" }
}

refresh {}

apply {
  resource "thing" "main" {
    name  = "b"
    label = "l"
  }
}
