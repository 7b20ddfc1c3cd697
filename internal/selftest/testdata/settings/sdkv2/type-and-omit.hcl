resource_type "disk" {
  attribute "serial" {
    type    = number
    integer = true
  }
  attribute "internal" {
    type     = string
    computed = true
  }
}

bridge {
  resource "disk" {
    field "serial" { type = "string" } # setting
    field "internal" { omit = true }
  }
}

apply {
  resource "disk" "main" { serial = 9007199254740993 }
}

apply {
  resource "disk" "main" { serial = 9007199254740995 }
}
