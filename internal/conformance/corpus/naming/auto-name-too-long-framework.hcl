description = "An auto-name exceeds its maximum length."
sdk         = "framework"

resource_type "thing" {
  attribute "name" {
    type      = string
    required  = true
    force_new = true
  }
  attribute "zone" {
    type      = string
    force_new = true
  }
  attribute "note" { type = string }
}

bridge {
  resource "thing" {
    field "name" {
      auto_name = true
      naming {
        random_length = 8
        max_length    = 12
      }
    }
  }
}

apply {
  resource "thing" "main" {}
}
