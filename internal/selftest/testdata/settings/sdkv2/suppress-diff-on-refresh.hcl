resource_type "disk" {
  attribute "zone" {
    type                     = string
    suppress_diff            = lower(old) == lower(new)
    suppress_diff_on_refresh = true # setting
  }
}

apply {
  resource "disk" "main" { zone = "a" }
}

drift "disk.main" {
  state = { zone = "A" }
}

refresh {}
