description = "A data source has defaults at the top level and in a block."

data_source "thing" {
  attribute "name" {
    type    = string
    default = "a"
  }
  attribute "enabled" {
    type    = bool
    default = false
  }
  block "rule" {
    attribute "host" {
      type    = string
      default = "h"
    }
  }
}

apply {
  data "thing" "main" {
    rule {}
  }
}
