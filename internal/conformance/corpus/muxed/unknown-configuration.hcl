description = "The configuration of a muxed provider is unknown in a preview."

provider_schema {
  attribute "region" { type = string }
}

resource_type "older" {
  attribute "name" { type = string }
}

resource_type "newer" {
  sdk = "framework"
  attribute "name" { type = string }
}

apply {
  provider "crosstest" {
    alias  = "late"
    region = older.first.id
  }
  resource "older" "first" {}
  resource "older" "main" { provider = crosstest.late }
  resource "newer" "main" { provider = crosstest.late }
}
