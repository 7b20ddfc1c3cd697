sdk = "framework"

provider_schema {
  attribute "endpoint" { type = string }
}

resource_type "node" {
  attribute "owner" { type = string }
}

apply {
  provider "crosstest" {
    alias    = "n2"
    endpoint = node.n1.id
  }

  resource "node" "n1" {}

  resource "node" "n2" {
    provider = crosstest.n2
    owner    = "a"
  }
}
