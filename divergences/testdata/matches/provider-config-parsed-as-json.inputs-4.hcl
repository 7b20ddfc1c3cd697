provider_schema {
  attribute "policy" {
    type      = set(string)
    max_items = 1
  }
}

resource_type "thing" {}

apply {
  provider "crosstest" {
    alias  = "other"
    policy = ["1.0"]
  }

  resource "thing" "main" { provider = crosstest.other }
}
