description = "Pulumi's import of a Framework resource fails if its state has a tuple."
sdk         = "framework"

known "import-of-tuple-fails" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/convert/tuple.go:62"

  match "error" {
    when = (
      step == "import" && terraform.failed != "plan" &&
      strcontains(pulumi.error, "Expected an Array PropertyValue of length")
    )
  }
}

resource_type "thing" {
  attribute "pairs" { type = list(tuple([string, string])) }
}

existing "thing" "old" {
  state = { pairs = [["a", "b"]] }
}

import "thing" "main" { id = "old" }
