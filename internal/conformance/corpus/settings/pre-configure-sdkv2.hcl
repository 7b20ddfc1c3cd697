description = "PreConfigureCallback rejects one configuration and accepts another."

provider_schema {
  attribute "region" { type = string }
}

resource_type "thing" {}

bridge {
  provider { pre_configure = self.region == "bad" ? "no such region" : null }
}

plan {
  provider "crosstest" { region = "bad" }
  resource "thing" "main" {}
}

apply {
  provider "crosstest" { region = "a" }
  resource "thing" "main" {}
}
