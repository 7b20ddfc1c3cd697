resource_type "firewall" {
  block "rule" {
    nesting = "set"
    attribute "port" { type = number }
    attribute "rule_id" {
      type     = string
      computed = true
    }
  }
}

plan {
  resource "firewall" "first" {
    rule { port = 22 }
  }

  resource "firewall" "second" {
    dynamic "rule" {
      for_each = firewall.first.rule
      content { port = rule.value.port }
    }
  }
}
