description = "replaceOnChanges matches the paths of the detailed diff."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "tags" { type = map(string) }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" {
    name = "a"
    tags = { a = "1" }
    lifecycle { replace_on_changes = [tags["a"]] }
  }
}

plan {
  resource "thing" "main" {
    name = "b"
    tags = { a = "1" }
    lifecycle { replace_on_changes = [tags["a"]] }
  }
}

plan {
  resource "thing" "main" {
    name = "a"
    tags = { a = "2" }
    lifecycle { replace_on_changes = [tags["a"]] }
  }
}
