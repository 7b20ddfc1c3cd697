resource_type "disk" {
  identity = ["id", "zone"]
  attribute "zone" { type = string }
}

apply {
  resource "disk" "main" { zone = "a" }
}

apply {
  resource "disk" "main" { zone = "b" }
}

drift "disk.main" {
  state = { zone = "c" }
}

refresh {}
