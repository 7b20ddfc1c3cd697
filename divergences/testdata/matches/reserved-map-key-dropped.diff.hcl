sdk = "framework"

resource_type "thing" {
  attribute "tags" { type = map(string) }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" { tags = { a = "a", __meta = "a" } }
}

apply {
  resource "thing" "main" { tags = { a = "b", __meta = "b" } }
}
