sdk = "framework"

resource_type "thing" {
  attribute "size" {
    type    = number
    integer = true
  }
}

apply {
  resource "thing" "main" { size = 9223372036854775807 }
}
