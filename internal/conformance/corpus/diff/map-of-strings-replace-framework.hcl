description = "A map gains, loses and changes keys, some of which need quoting in a path, and forces replacement."
sdk         = "framework"

resource_type "thing" {
  attribute "tags" {
    type      = map(string)
    force_new = true
  }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" { tags = { a = "1", "b.c" = "2", "*" = "3" } }
}

plan {
  resource "thing" "main" { tags = { a = "1", "b.c" = "9", "*" = "3", "d e" = "4" } }
}

plan {
  resource "thing" "main" { tags = { "b.c" = "2" } }
}

plan {
  resource "thing" "main" { tags = {} }
}

plan {
  resource "thing" "main" { tags = null }
}
