description = "Int32 and Float32 attributes, alone and in collections, in a resource and a data source."
sdk         = "framework"

resource_type "thing" {
  attribute "size" {
    type    = number
    integer = true
    bits    = 32
  }
  attribute "ratio" {
    type = number
    bits = 32
  }
  attribute "sizes" {
    type    = list(number)
    integer = true
    bits    = 32
  }
  attribute "ratios" {
    type = map(number)
    bits = 32
  }
}

data_source "thing" {
  attribute "size" {
    type    = number
    integer = true
    bits    = 32
  }
  attribute "ratio" {
    type = number
    bits = 32
  }
  attribute "sizes" {
    type    = list(number)
    integer = true
    bits    = 32
  }
  attribute "ratios" {
    type = map(number)
    bits = 32
  }
}

apply {
  resource "thing" "main" {
    size   = 2147483647
    ratio  = 0.5
    sizes  = [1]
    ratios = { a = 0.25 }
  }
  data "thing" "main" { size = 1 }
}
