resource_type "disk" {
  attribute "kind" { type = string }
}

bridge { raw_state_delta = false }

apply {
  resource "disk" "main" { kind = "SSD" }
}

upgrade {
  bridge {
    resource "disk" {
      field "kind" { transform_from_state = lower(value) } # setting
    }
  }
}

apply {
  resource "disk" "main" { kind = "ssd" }
}

apply {
  resource "disk" "main" { kind = "hdd" }
}
