description = "The bridge takes defaults of each type from a constant, at the top level and in a block."

resource_type "thing" {
  attribute "name" { type = string }
  attribute "size" {
    type    = number
    integer = true
  }
  attribute "ratio" { type = number }
  attribute "enabled" { type = bool }
  block "rule" {
    attribute "name" { type = string }
    attribute "size" {
      type    = number
      integer = true
    }
    attribute "ratio" { type = number }
    attribute "enabled" { type = bool }
  }
}

bridge {
  resource "thing" {
    field "name" {
      default { value = "a" }
    }
    field "size" {
      default { value = 3 }
    }
    field "ratio" {
      default { value = 0.5 }
    }
    field "enabled" {
      default { value = true }
    }
    field "rule.name" {
      default { value = "a" }
    }
    field "rule.size" {
      default { value = 3 }
    }
    field "rule.ratio" {
      default { value = 0.5 }
    }
    field "rule.enabled" {
      default { value = true }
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
    enabled = false
    rule { size = 0 }
  }
}

apply {
  resource "thing" "main" {
    rule {}
  }
}
