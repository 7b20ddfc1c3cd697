description = "PreConfigureCallback marks the provider configuration as secret."
sdk         = "framework"

provider_schema {
  attribute "user" { type = string }
  attribute "items" { type = list(string) }
  block "rule" {
    attribute "host" { type = string }
  }
}

resource_type "thing" {}

bridge {
  provider { pre_configure_secrets = true }
}

apply {
  provider "crosstest" {
    user  = "user-one"
    items = ["item-one"]
  }
  resource "thing" "main" {}
}
