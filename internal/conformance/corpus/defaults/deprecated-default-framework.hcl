description = "A deprecated attribute has a default."
sdk         = "framework"

resource_type "thing" {
  attribute "legacy" {
    type       = string
    default    = "l"
    deprecated = "it has no effect"
  }
}

apply {
  resource "thing" "main" {}
}

plan {
  resource "thing" "main" { legacy = "m" }
}
