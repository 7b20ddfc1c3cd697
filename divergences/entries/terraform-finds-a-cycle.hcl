description = "Terraform can find a cycle when a data source lies between a replacement and a resource that is destroyed after it. Pulumi carries the step out."
sdk         = "framework"

known "terraform-finds-a-cycle" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:2902"

  match "error" {
    when = (
      pulumi.kind == "null" && pulumi.failed != "plan" && startswith(terraform.error, "Cycle: ") &&
      strcontains(terraform.error, "(destroy)")
    )
  }
}

resource_type "node" {
  attribute "owner" {
    type      = string
    force_new = true
  }
  attribute "peer" { type = string }
}

data_source "lookup" {
  attribute "owner" { type = string }
}

apply {
  resource "node" "n4" {
    peer = data.lookup.n3.id
    lifecycle { create_before_destroy = true }
  }

  resource "node" "n2" { owner = "a" }

  data "lookup" "n3" { owner = node.n2.id }
}

apply {
  resource "node" "n2" {}

  data "lookup" "n3" { owner = node.n2.id }
}
