provider_schema {
  attribute "token" { type = string }
  attribute "skip_checks" { type = bool }
}

resource_type "disk" {}

bridge {
  provider {
    pre_configure = self.token == null && self.skip_checks != true ? "no credentials" : null # setting
    field "skip_checks" { extra = true }
  }
}

apply {
  provider "crosstest" { skip_checks = true }

  resource "disk" "main" {}
}

plan {
  resource "disk" "main" {}
}
