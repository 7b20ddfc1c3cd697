description = "PreCheckCallback derives an input from the provider configuration."
sdk         = "framework"

provider_schema {
  attribute "team" { type = string }
}

resource_type "thing" {
  attribute "name" { type = string }
  attribute "owner" { type = string }
}

bridge {
  resource "thing" { pre_check = { owner = provider.team } }
}

apply {
  provider "crosstest" { team = "a" }
  resource "thing" "main" { name = "a" }
}

apply {
  provider "crosstest" { team = "b" }
  resource "thing" "main" { name = "a" }
}
