description = "An import infers inputs from values that are defaults, zeros, computed, sensitive and nested."

resource_type "thing" {
  attribute "name" {
    type     = string
    required = true
  }
  attribute "mode" {
    type    = string
    default = "basic"
  }
  attribute "level" {
    type    = string
    default = "low"
  }
  attribute "empty" { type = string }
  attribute "size" { type = number }
  attribute "zone" {
    type     = string
    optional = true
    computed = true
  }
  attribute "uid" {
    type     = string
    computed = true
  }
  attribute "token" {
    type      = string
    sensitive = true
  }
  attribute "tags" { type = map(string) }
  block "rule" {
    attribute "host" { type = string }
    attribute "mode" {
      type    = string
      default = "basic"
    }
    attribute "uid" {
      type     = string
      computed = true
    }
  }
}

existing "thing" "t-1" { state = { name = "a", mode = "basic", level = "high", empty = "", size = 0, zone = "z", uid = "u", token = "token-one", tags = {}, rule = [{ host = "h", mode = "basic", uid = "v" }] } }

import "thing" "main" { id = "t-1" }

refresh {}
