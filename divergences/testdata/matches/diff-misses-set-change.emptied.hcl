description = "All elements of a Framework set get the same hash, so the diff of an emptied set names only the last."
sdk         = "framework"

resource_type "thing" {
  attribute "names" { type = set(string) }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" { names = ["a", "b"] }
}

plan {
  resource "thing" "main" { names = [] }
}
