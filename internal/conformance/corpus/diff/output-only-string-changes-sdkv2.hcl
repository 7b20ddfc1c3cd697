description = "A plan rule changes an output-only string together with an input."

resource_type "thing" {
  attribute "given" { type = string }
  attribute "all" {
    type     = string
    computed = true
  }
  plan_rule { set = { all = config.given } }
}

apply {
  resource "thing" "main" { given = "a" }
}

apply {
  resource "thing" "main" { given = "b" }
}

plan {
  resource "thing" "main" { given = "a" }
}
