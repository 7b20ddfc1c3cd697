# known: resource-identity-dropped
resource_type "disk" {
  identity = ["id", "zone"]
  attribute "zone" { type = string }
  attribute "size" { type = number }
}

existing "disk" "d-1" {
  state = { zone = "c" }
}

import "disk" "found" { id = "d-1" }

apply {
  resource "disk" "main" { zone = "a" }
}

refresh {}

apply {
  resource "disk" "main" {
    zone = "a"
    size = 2 # setting
  }
}

destroy {}
