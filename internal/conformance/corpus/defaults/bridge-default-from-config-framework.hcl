description = "A default follows the provider configuration, which then changes."
sdk         = "framework"

provider_schema {
  attribute "region" { type = string }
}

resource_type "thing" {
  attribute "region" { type = string }
}

bridge {
  resource "thing" {
    field "region" {
      default { config = "region" }
    }
  }
}

apply {
  provider "crosstest" { region = "north" }
  resource "thing" "main" {}
}

apply {
  provider "crosstest" { region = "south" }
  resource "thing" "main" {}
}

apply {
  provider "crosstest" {}
  resource "thing" "main" {}
}
