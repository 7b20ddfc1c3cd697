description = "An auto-name is not applied when the conflicting name_prefix is set, whichever declares the conflict."
sdk         = "framework"

resource_type "thing" {
  attribute "name" {
    type     = string
    optional = true
    computed = true
  }
  attribute "name_prefix" {
    type           = string
    conflicts_with = ["name"]
  }
}

bridge {
  resource "thing" {
    field "name" { auto_name = true }
  }
}

apply {
  resource "thing" "main" { name_prefix = "p" }
}

apply {
  resource "thing" "other" {}
}
