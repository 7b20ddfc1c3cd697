resource_type "disk" {
  attribute "limits" {
    type      = map(number)
    default   = { a = 0.1 } # setting
    force_new = true
  }
  attribute "label" { type = string }
}

apply {
  resource "disk" "main" {}
}

apply {
  resource "disk" "main" { label = "a" }
}
