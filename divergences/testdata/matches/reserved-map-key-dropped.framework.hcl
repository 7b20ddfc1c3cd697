description = "A refresh drops the key __defaults from the stored inputs, and the display hides a change to it."
sdk         = "framework"

resource_type "thing" {
  attribute "tags" { type = map(string) }
}

apply {
  resource "thing" "main" { tags = { __defaults = "a" } }
}

plan {
  resource "thing" "main" { tags = { __defaults = "b" } }
}

refresh {}
