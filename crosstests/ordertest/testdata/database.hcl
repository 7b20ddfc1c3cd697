description = "Everything that can be lost on the way through a component, beside things that do not matter."

resource_type "node" {
  attribute "parent" { type = string }
  attribute "note" { type = string }
}

apply {
  resource "node" "network" { note = "wide" }

  resource "node" "permit" {}

  resource "node" "bystander" { parent = node.permit.id }

  module "database" {
    network_id = sensitive(node.network.id)
    depends_on = [node.permit]

    variable "network_id" {}

    resource "node" "server" { parent = var.network_id }

    resource "node" "backup" {}

    output "server_id" { value = node.server.id }
  }

  resource "node" "app" { parent = module.database.server_id }

  resource "node" "monitor" { depends_on = [module.database] }
}

destroy {}
