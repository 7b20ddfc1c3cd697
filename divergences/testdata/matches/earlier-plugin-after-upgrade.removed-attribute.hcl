sdk = "framework"

resource_type "thing" {
  attribute "legacy" { type = string }
}

apply {
  resource "thing" "main" { legacy = "a" }
}

upgrade {
  resource_type "thing" {}
}

apply {}
