description = "A flattened list or set that is unknown cannot be told from one whose only element is."

known "flattened-unknown-element" {
  cause       = "design"
  severity    = "low"
  source      = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:362"
  lossy_input = true

  match "value" {
    when = (
      field.flattened && (terraform.text == "[(unknown)]" && pulumi.kind == "unknown" ||
      terraform.kind == "unknown" && pulumi.text == "[(unknown)]")
    )
  }
}

resource_type "thing" {
  attribute "names" {
    type      = list(string)
    max_items = 1
  }
}

apply {
  resource "thing" "main" { names = [thing.first.id] }
  resource "thing" "first" {}
}
