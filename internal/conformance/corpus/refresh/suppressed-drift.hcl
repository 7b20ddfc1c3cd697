description = "A refresh finds a change that DiffSuppressOnRefresh hides."

resource_type "thing" {
  attribute "name" {
    type                     = string
    suppress_diff            = lower(old) == lower(new)
    suppress_diff_on_refresh = true
  }
}

apply {
  resource "thing" "main" { name = "a" }
}

drift "thing.main" { state = { name = "A" } }

refresh {}

plan {
  resource "thing" "main" { name = "a" }
}
