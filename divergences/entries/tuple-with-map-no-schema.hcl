description = "The bridge panics while generating the schema of a Framework tuple that holds a collection."
sdk         = "framework"

known "tuple-with-map-no-schema" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/pf/internal/schemashim/type_schema.go:70"

  match "error" {
    when = (
      strcontains(pulumi.error, "cannot make a Pulumi schema") &&
      strcontains(pulumi.error, "should not have any s.nested attrs")
    )
  }
}

resource_type "thing" {
  attribute "pairs" { type = list(tuple([string, map(number)])) }
}

apply {
  resource "thing" "main" {}
}
