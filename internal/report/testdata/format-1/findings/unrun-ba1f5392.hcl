# could not be run: the worker crashed: panic: <img src=x>
# From case 900 of seed 7, not minimised.

resource_type "thing" {
  attribute "label" { type = string }
}

apply {
  resource "thing" "main" { label = "<img src=x>" }
}
