description = "Timeouts are declared, then set, changed and removed."

resource_type "thing" {
  attribute "name" { type = string }
  timeouts = { create = "10m", update = "5m", delete = "2m" }
}

apply {
  resource "thing" "main" { name = "a" }
}

apply {
  resource "thing" "main" {
    name = "b"
    timeouts {
      update = "7m"
      delete = "3m"
    }
  }
}

refresh {}

apply {
  resource "thing" "main" { name = "c" }
}

destroy {}
