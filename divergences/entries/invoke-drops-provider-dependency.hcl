description = "What uses an invoke's result does not depend on what the configuration of the invoke's provider came from."

known "invoke-drops-provider-dependency" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/source_eval.go:1025"

  match "order" { when = !edge.stored && can(regex("data\\.\\S+ provider", join(" ", edge.via))) }
}

provider_schema {
  attribute "endpoint" { type = string }
}

resource_type "node" {
  attribute "owner" { type = string }
}

data_source "lookup" {}

apply {
  provider "crosstest" {
    alias    = "n2"
    endpoint = node.n1.id
  }

  resource "node" "n1" {}

  data "lookup" "n2" { provider = crosstest.n2 }

  resource "node" "n3" { owner = data.lookup.n2.id }
}
