description = "The Pulumi types and names of each scalar type, alone and in each collection."
sdk         = "framework"

resource_type "thing" {
  attribute "text" { type = string }
  attribute "flag" { type = bool }
  attribute "ratio" { type = number }
  attribute "size" {
    type    = number
    integer = true
  }
  attribute "text_list" { type = list(string) }
  attribute "flag_list" { type = list(bool) }
  attribute "ratio_list" { type = list(number) }
  attribute "size_list" {
    type    = list(number)
    integer = true
  }
  attribute "text_set" { type = set(string) }
  attribute "flag_set" { type = set(bool) }
  attribute "ratio_set" { type = set(number) }
  attribute "size_set" {
    type    = set(number)
    integer = true
  }
  attribute "text_map" { type = map(string) }
  attribute "flag_map" { type = map(bool) }
  attribute "ratio_map" { type = map(number) }
  attribute "size_map" {
    type    = map(number)
    integer = true
  }
}

apply {
  resource "thing" "main" {
    text      = "a"
    flag      = true
    ratio     = 1.5
    size      = 9007199254740991
    size_list = [1]
    ratio_set = [0.1]
    flag_map  = { a = false }
  }
}
