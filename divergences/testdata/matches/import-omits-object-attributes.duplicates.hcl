sdk = "framework"

resource_type "thing" {
  block "rule" {
    nesting = "set"
    attribute "target" { type = object({ name = string }) }
  }
}

existing "thing" "old" {
  state = { rule = [{ target = { name = "a" } }, { target = { name = "b" } }] }
}

import "thing" "main" { id = "old" }
