description = "Attributes with zero defaults are omitted, set, and omitted again, at the top level and in a block."

resource_type "thing" {
  attribute "name" {
    type    = string
    default = ""
  }
  attribute "size" {
    type    = number
    default = 0
  }
  attribute "enabled" {
    type    = bool
    default = false
  }
  block "rule" {
    attribute "name" {
      type    = string
      default = ""
    }
    attribute "size" {
      type    = number
      default = 0
    }
    attribute "enabled" {
      type    = bool
      default = false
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
    enabled = true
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
