description = "A plan rule changes an output-only map together with an input."
sdk         = "framework"

resource_type "thing" {
  attribute "given" { type = map(string) }
  attribute "all" {
    type     = map(string)
    computed = true
  }
  plan_rule { set = { all = config.given } }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" { given = { a = "1" } }
}

apply {
  resource "thing" "main" { given = { a = "1", b = "2" } }
}

plan {
  resource "thing" "main" { given = { a = "1" } }
}
