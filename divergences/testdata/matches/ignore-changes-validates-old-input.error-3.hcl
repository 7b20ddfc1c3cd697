sdk = "framework"

resource_type "thing" {
  block "rule" {
    nesting      = "map"
    as_attribute = true
    attribute "port_80" {
      type     = string
      required = true
    }
  }
}

resource_type "upstream" {
  attribute "out4" { type = list(string) }
}

pulumi { raw_outputs = true }

apply {
  resource "thing" "main" {
    rule = { a = upstream.step2.out4 }
    lifecycle { ignore_changes = all }
  }

  resource "upstream" "step2" {}
}
