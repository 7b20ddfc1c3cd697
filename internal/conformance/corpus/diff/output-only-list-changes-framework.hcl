description = "A plan rule changes an output-only list together with an input."
sdk         = "framework"

resource_type "thing" {
  attribute "given" { type = list(string) }
  attribute "all" {
    type     = list(string)
    computed = true
  }
  plan_rule { set = { all = config.given } }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" { given = ["a"] }
}

apply {
  resource "thing" "main" { given = ["a", "b"] }
}

plan {
  resource "thing" "main" { given = ["a"] }
}
