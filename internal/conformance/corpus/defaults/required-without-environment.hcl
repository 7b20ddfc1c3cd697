description = "A required attribute has a DefaultFunc whose variable is not set."

provider_schema {
  attribute "key" {
    type        = string
    required    = true
    default_env = ""
  }
}

resource_type "thing" {
  attribute "name" {
    type        = string
    required    = true
    default_env = ""
  }
}

plan {
  provider "crosstest" {}
  resource "thing" "main" { name = "a" }
}

plan {
  provider "crosstest" { key = "k" }
  resource "thing" "main" {}
}
