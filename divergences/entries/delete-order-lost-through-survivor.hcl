description = "Pulumi orders two deletes only if all that lies between them is deleted too. Terraform also follows a dependency through a resource, module or provider that stays."

known "delete-order-lost-through-survivor" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:2902"

  match "order" { when = callback == "delete" && edge.through_survivor && !edge.to_deleted_first }
}

resource_type "node" {}

apply {
  resource "node" "network" {}

  resource "node" "subnet" { depends_on = [node.network] }

  resource "node" "database" { depends_on = [node.subnet] }
}

apply {
  resource "node" "subnet" {}
}
