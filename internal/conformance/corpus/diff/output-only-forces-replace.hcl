description = "An output-only attribute that changes and forces replacement stays in the detailed diff."

resource_type "thing" {
  attribute "given" { type = string }
  attribute "derived" {
    type     = string
    computed = true
  }
  plan_rule {
    when      = old != null
    set       = { derived = config.given }
    force_new = ["derived"]
  }
}

apply {
  resource "thing" "main" { given = "a" }
}

plan {
  resource "thing" "main" { given = "b" }
}
