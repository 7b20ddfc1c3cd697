description = "Renamed fields at the top level and in a block, in previews, failures and ignore_changes."
sdk         = "framework"

resource_type "thing" {
  attribute "name" {
    type  = string
    valid = value != "bad"
  }
  block "rule" {
    attribute "host" { type = string }
  }
}

bridge {
  resource "thing" {
    field "name" { name = "title" }
    field "rule" { name = "ruleList" }
    field "rule.host" { name = "server" }
  }
}

apply {
  resource "thing" "main" {
    name = "a"
    rule { host = "a" }
  }
}

plan {
  resource "thing" "main" { name = "bad" }
}

apply {
  resource "thing" "main" {
    name = "b"
    rule { host = "b" }
    lifecycle { ignore_changes = [rule[0].host] }
  }
}

refresh {}
