sdk = "framework"
resource_type "disk" {
  private = { key = "text" }
  attribute "extra" {
    type = any
    plan_modifiers = ["requires_replace", "use_state_for_unknown"]
  }
  block "one" { nesting = "single" }
  block "by_name" {
    nesting = "map"
    as_attribute = true
  }
  plan_rule { warning = "planned" }
}
function "first" {
  returns = string
  result = texts[0]
  parameter "texts" {
    type = string
    allow_null = true
    variadic = true
    valid = value != ""
  }
  fail "call" { when = length(texts) > 2 }
}
bridge { accurate_previews = true }
apply {
  output "first" { value = provider::crosstest::first("a") }
}
