description = "A state upgrader receives state that was stored without the raw state delta."
sdk         = "framework"

resource_type "thing" {
  version = 1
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
    name  = ""
    size  = 0
    items = []
    tags  = { my_key = "1" }
    token = "token-one"
    rule { host = "a" }
  }
}

upgrade {
  resource_type "thing" {
    version = 2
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
    upgrader "1" { state = old }
  }
  bridge { raw_state_delta = true }
}

apply {
  resource "thing" "main" {
    name  = ""
    size  = 0
    items = []
    tags  = { my_key = "1" }
    token = "token-one"
    rule { host = "a" }
  }
}

refresh { run_program = true }

destroy { run_program = true }
