description = "An update refreshes first, and reverts drift."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "uid" {
    type     = string
    computed = true
  }
}

apply {
  resource "thing" "main" { name = "a" }
}

drift "thing.main" { state = { name = "b" } }

apply {
  refresh = true
  resource "thing" "main" { name = "a" }
}
