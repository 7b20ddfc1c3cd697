description = "The provider configuration has one object where its schema has a list of blocks."
sdk         = "framework"

provider_schema {
  block "tagging" {
    nesting = "list"
    attribute "tags" { type = map(string) }
  }
}

resource_type "thing" {}

apply {
  provider "crosstest" {
    tagging { tags = { a = "1" } }
    lifecycle { pulumi_inputs = { taggings = { tags = { a = "1" } } } }
  }
  resource "thing" "main" {}
}
