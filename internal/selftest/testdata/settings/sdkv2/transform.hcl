resource_type "disk" {
  attribute "zone" { type = string }
}

bridge {
  resource "disk" {
    field "zone" { transform = lower(value) } # setting
  }
}

apply {
  resource "disk" "main" { zone = "A" }
}

apply {
  resource "disk" "main" { zone = "a" }
}
