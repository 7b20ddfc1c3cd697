provider_schema {
  attribute "ipv6_cidr" {
    type      = list(string)
    max_items = 1
  }
}

resource_type "thing" {}

apply {
  provider "crosstest" { ipv6_cidr = [""] }

  resource "thing" "main" {}
}
