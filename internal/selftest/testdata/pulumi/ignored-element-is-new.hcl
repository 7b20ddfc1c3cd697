description = "ignore_changes of an element that the state lacks ignores nothing, also in a flattened list."

resource_type "thing" {
  attribute "zone" {
    type      = list(string)
    max_items = 1
  }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" {
    zone = ["b"]
    lifecycle { ignore_changes = [zone[0]] }
  }
}
