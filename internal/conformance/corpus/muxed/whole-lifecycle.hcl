description = "A muxed provider routes each operation of resources and data sources to its SDK."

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

data_source "older" {
  attribute "name" { type = string }
}

data_source "newer" {
  sdk = "framework"
  attribute "name" { type = string }
}

apply {
  provider "crosstest" { region = "a" }
  resource "older" "main" { name = "a" }
  resource "newer" "main" { name = "a" }
  data "older" "main" { name = "a" }
  data "newer" "main" { name = "a" }
}

apply {
  provider "crosstest" { region = "b" }
  resource "older" "main" { name = "b" }
  resource "newer" "main" { name = "b" }
  data "older" "main" { name = "b" }
  data "newer" "main" { name = "b" }
}

refresh {}

destroy {}
