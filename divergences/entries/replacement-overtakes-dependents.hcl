description = "Before it deletes a resource to replace it, Pulumi deletes only the dependents that this forces to be replaced. Terraform first deletes every dependent that is to go."

known "replacement-overtakes-dependents" {
  cause    = "design"
  severity = "high"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:3436"
  link     = "https://github.com/pulumi/pulumi/issues/838"

  match "order" { when = callback == "delete" && edge.stored && edge.to_deleted_first && !edge.cascades }
}

resource_type "node" {
  attribute "zone" {
    type      = string
    force_new = true
  }
}

apply {
  resource "node" "network" { zone = "a" }

  resource "node" "database" { depends_on = [node.network] }
}

apply {
  resource "node" "network" { zone = "b" }
}
