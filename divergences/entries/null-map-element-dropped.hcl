description = "A null element of a map never reaches the provider."

known "null-map-element-dropped" {
  cause       = "design"
  severity    = "low"
  source      = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:582"
  lossy_input = true

  match "value" { when = contains(losses, "null_element") }
}

resource_type "thing" {
  attribute "tags" { type = map(string) }
}

apply {
  resource "thing" "main" { tags = { a = null } }
}
