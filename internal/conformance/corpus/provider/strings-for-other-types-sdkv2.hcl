description = "The provider configuration has JSON strings for numbers, booleans and collections, as SDKs send them."

provider_schema {
  attribute "size" {
    type    = number
    integer = true
  }
  attribute "enabled" { type = bool }
  attribute "items" { type = list(string) }
  attribute "tags" { type = map(string) }
}

resource_type "thing" {}

apply {
  provider "crosstest" {
    size    = 3
    enabled = true
    items   = ["a"]
    tags    = { a = "1" }
    lifecycle { pulumi_inputs = { size = "3", enabled = "true", items = jsonencode(["a"]), tags = jsonencode({ a = "1" }) } }
  }
  resource "thing" "main" {}
}
