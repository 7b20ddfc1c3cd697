description = "An invoke whose argument comes out of a component is unknown while any resource in that is to be created, where Terraform reads at once."

known "invoke-waits-for-whole-component" {
  cause    = "design"
  severity = "medium"
  source   = "pulumi/pkg/resource/deploy/source_eval.go:2487"

  match "calls" {
    when = (
      callback == "read_data" && resource.has_modules && terraform.length > pulumi.length && form == "remote"
    )
  }
}

resource_type "node" {}

data_source "lookup" {
  attribute "name" { type = string }
}

apply {
  module "m" {
    resource "node" "first" {}
    output "id" { value = node.first.id }
  }
}

apply {
  data "lookup" "main" { name = module.m.id }
  module "m" {
    resource "node" "first" {}
    resource "node" "second" {}
    output "id" { value = node.first.id }
  }
}
