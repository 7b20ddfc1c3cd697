description = "A set of strings gains, loses, reorders and changes elements at each position, and forces replacement."

resource_type "thing" {
  attribute "items" {
    type      = set(string)
    force_new = true
  }
}

apply {
  resource "thing" "main" { items = ["b", "d", "f"] }
}

plan {
  resource "thing" "main" { items = ["a", "b", "d", "f"] }
}

plan {
  resource "thing" "main" { items = ["b", "c", "d", "f"] }
}

plan {
  resource "thing" "main" { items = ["b", "f"] }
}

plan {
  resource "thing" "main" { items = ["f", "d", "b"] }
}

plan {
  resource "thing" "main" { items = ["b", "x", "f", "z"] }
}

plan {
  resource "thing" "main" { items = [] }
}

plan {
  resource "thing" "main" { items = null }
}
