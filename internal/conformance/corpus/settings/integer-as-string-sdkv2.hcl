description = "An integer is a string in Pulumi, so that it keeps its precision."

resource_type "thing" {
  attribute "serial" {
    type    = number
    integer = true
  }
}

bridge {
  resource "thing" {
    field "serial" { type = "string" }
  }
}

apply {
  resource "thing" "main" { serial = 9007199254740993 }
}

apply {
  resource "thing" "main" { serial = 1 }
}

refresh {}
