provider_schema {
  attribute "region" { type = string }
}

resource_type "disk" {
  sdk = "sdkv2" # setting
  attribute "region" {
    type     = string
    computed = true
    value    = provider.region
  }
}

resource_type "server" {
  sdk = "framework" # setting
  attribute "disk" { type = string }
}

data_source "zone" {
  sdk = "framework"
  attribute "region" {
    type     = string
    computed = true
    value    = provider.region
  }
}

apply {
  provider "crosstest" { region = "north" }

  data "zone" "main" {}

  resource "disk" "main" {}

  resource "server" "main" { disk = disk.main.id }
}

refresh {}

destroy {}
