description = "A resource moves from SDKv2 to the Framework, with state that was stored without the raw state delta."

resource_type "thing" {
  attribute "name" { type = string }
  attribute "size" {
    type    = number
    integer = true
  }
  attribute "items" { type = list(string) }
  attribute "tags" { type = map(string) }
  attribute "token" {
    type      = string
    sensitive = true
  }
  block "rule" {
    nesting = "set"
    attribute "host" { type = string }
  }
}

bridge { raw_state_delta = false }

apply {
  resource "thing" "main" {
    name  = "a"
    items = ["a"]
    rule { host = "a" }
  }
}

upgrade {
  sdk = "framework"
  bridge { raw_state_delta = true }
}

apply {
  resource "thing" "main" {
    name  = "a"
    items = ["a"]
    rule { host = "a" }
  }
}

refresh { run_program = true }

destroy { run_program = true }
