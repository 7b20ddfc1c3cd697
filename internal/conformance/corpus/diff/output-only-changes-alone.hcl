description = "Only an output-only attribute changes, because it follows the provider configuration."

provider_schema {
  attribute "tag" { type = string }
}

resource_type "thing" {
  attribute "note" { type = string }
  attribute "all" {
    type     = map(string)
    computed = true
  }
  plan_rule { set = { all = { tag = provider.tag } } }
}

apply {
  provider "crosstest" { tag = "a" }
  resource "thing" "main" {}
}

apply {
  provider "crosstest" { tag = "b" }
  resource "thing" "main" {}
}
