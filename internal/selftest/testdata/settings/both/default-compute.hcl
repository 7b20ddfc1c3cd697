resource_type "disk" {
  attribute "zone" { type = string }
  attribute "label" { type = string }
}

bridge {
  resource "disk" {
    field "label" {
      default { compute = "${address} in ${self.zone}" } # setting
    }
  }
}

apply {
  resource "disk" "first" { zone = "a" }

  resource "disk" "second" { zone = disk.first.id }
}

apply {
  resource "disk" "first" { zone = "b" }
}
