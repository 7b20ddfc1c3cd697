description = "The type of a dynamic attribute survives in the state."
sdk         = "framework"

resource_type "thing" {
  attribute "size" {
    type     = any
    computed = true
    value    = [false]
  }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" {}
}
