provider_schema {
  attribute "region" { type = string }
}

resource_type "disk" {
  attribute "encrypted" { type = bool }
  attribute "zone" { type = string }
}

bridge {
  provider {
    field "region" {
      default { env = "north" } # setting
    }
  }
  resource "disk" {
    field "encrypted" {
      default { env = "true" }
    }
    field "zone" {
      default {
        env   = ""
        value = "fallback"
      }
    }
  }
}

apply {
  resource "disk" "main" {}
}
