resource_type "disk" {
  attribute "image" {
    type           = string
    exactly_one_of = ["image", "snapshot"] # setting
  }
  attribute "snapshot" { type = string }
}

apply {
  resource "disk" "main" { snapshot = "s" }
}

plan {
  resource "disk" "main" {
    image    = "i"
    snapshot = "s"
  }
}
