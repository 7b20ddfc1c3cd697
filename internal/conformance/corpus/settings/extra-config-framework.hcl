description = "Extra configuration is accepted, and is not passed to the provider."
sdk         = "framework"

provider_schema {
  attribute "region" { type = string }
  attribute "skip_checks" { type = bool }
}

resource_type "thing" {}

bridge {
  provider {
    field "skip_checks" { extra = true }
  }
}

apply {
  provider "crosstest" {
    region      = "a"
    skip_checks = true
  }
  resource "thing" "main" {}
}
