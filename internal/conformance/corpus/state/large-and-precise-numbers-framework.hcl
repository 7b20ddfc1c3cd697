description = "Numbers that a float64 cannot hold come from the provider and survive in the state."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "serial" {
    type     = number
    integer  = true
    computed = true
    value    = 9007199254740993
  }
  attribute "ratio" {
    type     = number
    computed = true
    value    = 0.1
  }
}

apply {
  resource "thing" "main" { name = "a" }
}

apply {
  resource "thing" "main" { name = "b" }
}

refresh {}
