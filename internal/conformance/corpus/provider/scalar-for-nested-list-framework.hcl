description = "The provider configuration has one string where a block has a list of strings."
sdk         = "framework"

provider_schema {
  block "role" {
    attribute "scopes" { type = list(string) }
  }
}

resource_type "thing" {}

apply {
  provider "crosstest" {
    role { scopes = ["a"] }
    lifecycle { pulumi_inputs = { roles = [{ scopes = "a" }] } }
  }
  resource "thing" "main" {}
}
