description = "A plan rule changes an output-only string together with an input."
sdk         = "framework"

resource_type "thing" {
  attribute "given" { type = string }
  attribute "all" {
    type     = string
    computed = true
  }
  plan_rule { set = { all = config.given } }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" { given = "a" }
}

apply {
  resource "thing" "main" { given = "b" }
}

plan {
  resource "thing" "main" { given = "a" }
}
