description = "Attributes with nonzero defaults are omitted, set, and omitted again, at the top level and in a block."

resource_type "thing" {
  attribute "name" {
    type    = string
    default = "a"
  }
  attribute "size" {
    type    = number
    default = 3
  }
  attribute "enabled" {
    type    = bool
    default = true
  }
  block "rule" {
    attribute "name" {
      type    = string
      default = "a"
    }
    attribute "size" {
      type    = number
      default = 3
    }
    attribute "enabled" {
      type    = bool
      default = true
    }
  }
}

apply {
  resource "thing" "main" {
    rule {}
  }
}

apply {
  resource "thing" "main" {
    name    = "b"
    size    = 7
    enabled = false
    rule {
      name = "b"
      size = 7
    }
  }
}

apply {
  resource "thing" "main" {
    rule {}
  }
}

refresh {}

plan {
  resource "thing" "main" {
    rule {}
  }
}
