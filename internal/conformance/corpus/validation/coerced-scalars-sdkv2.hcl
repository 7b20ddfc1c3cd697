description = "Pulumi inputs have strings for numbers and booleans, and the reverse."

resource_type "thing" {
  attribute "name" { type = string }
  attribute "flag" { type = string }
  attribute "size" {
    type    = number
    integer = true
  }
  attribute "ratio" { type = number }
  attribute "enabled" { type = bool }
  attribute "ports" { type = list(number) }
}

apply {
  resource "thing" "main" {
    name    = "5"
    flag    = "true"
    size    = 3
    ratio   = 0.5
    enabled = true
    ports   = [80]
    lifecycle { pulumi_inputs = { name = 5, flag = true, size = "3", ratio = "0.5", enabled = "true", ports = ["80"] } }
  }
}

plan {
  resource "thing" "main" {
    name    = "5"
    flag    = "true"
    size    = 3
    ratio   = 0.5
    enabled = true
    ports   = [80]
    lifecycle { pulumi_inputs = { name = 5, flag = true, size = "3", ratio = "0.5", enabled = "true", ports = ["80"] } }
  }
}
