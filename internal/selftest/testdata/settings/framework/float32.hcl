resource_type "disk" {
  attribute "ratio" {
    type    = number
    bits    = 32 # setting
    default = 0.1
  }
  attribute "weights" {
    type = list(number)
    bits = 32
  }
}

apply {
  resource "disk" "main" { weights = [0.5] }
}
