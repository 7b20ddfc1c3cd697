sdk = "framework"

provider_schema {
  attribute "settings" { type = any }
}

resource_type "thing" {}

apply {
  provider "crosstest" { settings = "true" }

  resource "thing" "main" {}
}
