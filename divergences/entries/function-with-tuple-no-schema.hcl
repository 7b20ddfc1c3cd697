description = "The bridge cannot generate the schema of a provider that has a function with a tuple in it."
sdk         = "framework"

known "function-with-tuple-no-schema" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/tfgen/generate_functions.go:363"

  match "error" {
    when = (
      strcontains(pulumi.error, "cannot make a Pulumi schema") &&
      strcontains(pulumi.error, "tuple types are not supported")
    )
  }
}

function "first" {
  returns = string
  result  = pair[0]
  parameter "pair" { type = tuple([string, string]) }
}

resource_type "thing" {}

apply {
  resource "thing" "main" {}
}
