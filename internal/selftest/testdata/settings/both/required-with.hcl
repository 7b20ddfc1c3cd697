resource_type "disk" {
  attribute "key" {
    type          = string
    required_with = ["cipher"] # setting
  }
  attribute "cipher" { type = string }
}

apply {
  resource "disk" "main" { cipher = "c" }
}

plan {
  resource "disk" "main" { key = "k" }
}
