provider_schema {
  attribute "token" { type = string }
  attribute "skip_checks" { type = bool }
}

resource_type "disk" {}

bridge {
  provider {
    field "skip_checks" { extra = true } # setting
  }
}

apply {
  provider "crosstest" { skip_checks = true }

  resource "disk" "main" {}
}
