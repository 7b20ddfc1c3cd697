description = "A refresh pairs a set's inputs with its outputs by position, so the stored inputs of one element take the values of another."

known "refresh-mixes-inputs-of-set-elements" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:1720"

  match "program" {
    when = (
      part == "stored_inputs" && step == "refresh" && in_set && length(pulumi.before) > 1 &&
      (!contains(["string", "number", "bool"], pulumi.kind) ||
      strcontains(jsonencode(pulumi.before), jsonencode(pulumi.value)))
    )
  }
}

resource_type "thing" {
  block "address" {
    nesting = "set"
    block "address" {
      block "action" {
        attribute "block" { type = string }
      }
    }
  }
}

apply {
  resource "thing" "main" {
    address {
      address {}
    }
    address {
      address {
        action { block = "a" }
      }
    }
  }
}

refresh {}
