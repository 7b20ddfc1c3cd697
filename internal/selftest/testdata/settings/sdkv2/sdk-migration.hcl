resource_type "portal" {
  attribute "host" { type = string }
}

bridge { raw_state_delta = false }

apply {
  resource "portal" "main" { host = "a.test" }
}

upgrade {
  sdk = "framework" # setting
}

apply {
  resource "portal" "main" { host = "b.test" }
}
