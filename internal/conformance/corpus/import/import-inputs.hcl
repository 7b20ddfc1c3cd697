description = "An import stores the inputs, and no computed-only attribute among them."

resource_type "thing" {
  attribute "name" {
    type     = string
    required = true
  }
  attribute "arn" {
    type     = string
    computed = true
  }
}

existing "thing" "t-1" {
  state = { name = "a", arn = "arn:1" }
}

import "thing" "main" { id = "t-1" }

apply {
  resource "thing" "main" { name = "a" }
}
