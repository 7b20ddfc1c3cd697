sdk = "framework"

resource_type "thing" {
  attribute "settings" {
    type      = any
    sensitive = true
  }
}

pulumi { raw_resources = true }

apply {
  resource "thing" "main" { settings = { a = "b" } }
}
