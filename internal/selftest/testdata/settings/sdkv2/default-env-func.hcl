# known: default-in-raw-config
provider_schema {
  attribute "token" {
    type        = string
    required    = true
    default     = ""
    default_env = ""
  }
}

resource_type "disk" {
  attribute "size" {
    type        = number
    integer     = true
    default     = 1
    default_env = "8" # setting
  }
}

apply {
  resource "disk" "main" {}
}
