description = "Configure fails in a muxed provider."

provider_schema {
  fail "configure" { message = "no credentials" }
}

resource_type "older" {
  attribute "name" { type = string }
}

resource_type "newer" {
  sdk = "framework"
  attribute "name" { type = string }
}

apply {
  resource "older" "main" {}
  resource "newer" "main" {}
}
