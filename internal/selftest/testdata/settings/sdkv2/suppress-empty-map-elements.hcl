resource_type "disk" {
  attribute "rules" { type = list(map(string)) }
}

bridge {
  resource "disk" {
    field "rules" { suppress_empty_map_elements = true } # setting
  }
}

apply {
  resource "disk" "main" { rules = [{ a = "b" }, {}] }
}
