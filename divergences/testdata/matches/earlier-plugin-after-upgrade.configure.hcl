provider_schema {
  attribute "token" { type = string }
}

resource_type "memo" {
  attribute "note" { type = string }
}

apply {
  resource "memo" "main" { note = "a" }
}

upgrade {
  provider_schema {
    attribute "zone" { type = string }
  }
}

refresh {}
