description = "Omitted optional attributes get zero and nonzero values from a DefaultFunc."

resource_type "thing" {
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

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" { host = "h" }
}

apply {
  resource "thing" "main" {}
}
