resource_type "disk" {
  attribute "size" {
    type    = number
    integer = true
    bits    = 32 # setting
  }
}

apply {
  resource "disk" "main" { size = 2147483647 }
}

plan {
  resource "disk" "main" { size = 2147483648 }
}
