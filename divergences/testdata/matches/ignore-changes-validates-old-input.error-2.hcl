sdk = "framework"

resource_type "thing" {
  attribute "key_name" { type = string }
  attribute "rival" {
    type           = string
    conflicts_with = ["key_name"]
  }
}

existing "thing" "z1/old" { state = { key_name = "a" } }

import "thing" "main" { id = "z1/old" }

apply {
  resource "thing" "main" {
    rival = "a"
    lifecycle { ignore_changes = [key_name] }
  }
}
