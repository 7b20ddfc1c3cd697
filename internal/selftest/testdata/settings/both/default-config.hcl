provider_schema {
  attribute "home_region" { type = string }
}

resource_type "disk" {
  attribute "region" { type = string }
}

bridge {
  resource "disk" {
    field "region" {
      default { config = "home_region" } # setting
    }
  }
}

apply {
  provider "crosstest" { home_region = "north" }

  resource "disk" "main" {}
}

apply {
  provider "crosstest" { home_region = "south" }

  resource "disk" "main" {}
}
