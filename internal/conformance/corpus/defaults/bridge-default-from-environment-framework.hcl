description = "The bridge takes defaults of each type from an environment variable, at the top level and in a block."
sdk         = "framework"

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
      default { env = "a" }
    }
    field "size" {
      default { env = "3" }
    }
    field "ratio" {
      default { env = "0.5" }
    }
    field "enabled" {
      default { env = "true" }
    }
    field "rule.name" {
      default { env = "a" }
    }
    field "rule.size" {
      default { env = "3" }
    }
    field "rule.ratio" {
      default { env = "0.5" }
    }
    field "rule.enabled" {
      default { env = "true" }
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
