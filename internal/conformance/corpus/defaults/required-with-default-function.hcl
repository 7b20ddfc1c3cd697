description = "Omitted required attributes get zero and nonzero values from a DefaultFunc."

resource_type "thing" {
  attribute "host" {
    type        = string
    required    = true
    default_env = ""
    default     = ""
  }
  attribute "retries" {
    type        = number
    required    = true
    default_env = ""
    default     = 0
  }
  attribute "verify" {
    type        = bool
    required    = true
    default_env = ""
    default     = false
  }
  attribute "region" {
    type        = string
    required    = true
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
