description = "Omitted optional provider attributes get zero and nonzero values from a DefaultFunc."

provider_schema {
  attribute "host" {
    type        = string
    required    = false
    default_env = ""
    default     = ""
  }
  attribute "retries" {
    type        = number
    required    = false
    default_env = ""
    default     = 0
  }
  attribute "verify" {
    type        = bool
    required    = false
    default_env = ""
    default     = false
  }
  attribute "region" {
    type        = string
    required    = false
    default_env = "north"
  }
}

resource_type "thing" {}

apply {
  provider "crosstest" {}
  resource "thing" "main" {}
}

apply {
  provider "crosstest" { host = "h" }
  resource "thing" "main" {}
}
