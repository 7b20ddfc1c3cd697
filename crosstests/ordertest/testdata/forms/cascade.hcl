description = "A replacement cascades into a module and out of it, deleting first and then creating first."

resource_type "node" {
  attribute "parent" {
    type      = string
    force_new = true
  }
}

apply {
  resource "node" "network" { parent = "a" }

  module "database" {
    network = node.network.id
    variable "network" {}
    resource "node" "server" { parent = var.network }
    output "server" { value = node.server.id }
  }

  resource "node" "app" { parent = module.database.server }
}

apply {
  resource "node" "network" { parent = "b" }

  module "database" {
    network = node.network.id
    variable "network" {}
    resource "node" "server" { parent = var.network }
    output "server" { value = node.server.id }
  }

  resource "node" "app" { parent = module.database.server }
}

apply {
  resource "node" "network" { parent = "c" }

  module "database" {
    network = node.network.id
    variable "network" {}
    resource "node" "server" { parent = var.network }
    output "server" { value = node.server.id }
  }

  resource "node" "app" {
    parent = module.database.server
    lifecycle { create_before_destroy = true }
  }
}

destroy {}
