description = "Empty maps are removed from a list of maps."

resource_type "thing" {
  attribute "labels" { type = list(map(string)) }
}

bridge {
  resource "thing" {
    field "labels" { suppress_empty_map_elements = true }
  }
}

apply {
  resource "thing" "main" { labels = [{}, { a = "1" }] }
}
