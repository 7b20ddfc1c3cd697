description = "Reordering a set changes nothing."

resource_type "group" {
  attribute "members" { type = set(string) }
}

apply {
  resource "group" "main" { members = ["a", "b"] }
}

plan {
  resource "group" "main" { members = ["b", "a"] }
}
