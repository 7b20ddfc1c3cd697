resource_type "disk" {
  attribute "image" {
    type            = string
    at_least_one_of = ["image", "snapshot"] # setting
  }
  attribute "snapshot" { type = string }
}

apply {
  resource "disk" "main" { snapshot = "s" }
}

plan {
  resource "disk" "main" {}
}
