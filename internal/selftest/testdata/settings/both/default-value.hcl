resource_type "disk" {
  attribute "size" {
    type     = number
    integer  = true
    required = true
  }
  block "rule" {
    attribute "port" { type = number }
    attribute "action" { type = string }
  }
}

bridge {
  resource "disk" {
    field "size" {
      default { value = 8 }
    }
    field "rule.action" {
      default { value = "allow" } # setting
    }
  }
}

apply {
  resource "disk" "main" {
    size = 1
    rule { port = 1 }
  }
}

apply {
  resource "disk" "main" {
    rule { port = 1 }
    rule { port = 2 }
  }
}
