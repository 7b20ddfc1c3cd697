description = "An empty list or set attribute that is flattened to its one element cannot be told from null."

known "flattened-empty-is-null" {
  cause       = "design"
  severity    = "low"
  source      = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:362"
  lossy_input = true

  match "inputs" { when = part == "config" && field.type == "set" && field.holds_flattened && contains(losses, "empty") }
  match "error" {
    when = (
      terraform.failed != "plan" && anytrue([for f in schema : f.flattened && f.required && !f.block &&
      can(regex("Missing required.*${f.name}", pulumi.error))])
    )
  }
  match "value" { when = field.flattened && !field.block && terraform.text == "[]" && pulumi.kind == "null" }
}

resource_type "thing" {
  attribute "names" {
    type      = list(string)
    max_items = 1
  }
}

apply {
  resource "thing" "main" { names = [] }
}
