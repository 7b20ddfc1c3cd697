description = "Transform rewrites an input."

resource_type "thing" {
  attribute "name" { type = string }
}

bridge {
  resource "thing" {
    field "name" { transform = lower(value) }
  }
}

apply {
  resource "thing" "main" { name = "A" }
}

apply {
  resource "thing" "main" { name = "a" }
}

apply {
  resource "thing" "main" { name = "B" }
}
