description = "Dependencies pass through depends_on, data sources, a provider's configuration and a reference to a whole module."

provider_schema {
  attribute "endpoint" { type = string }
}

resource_type "node" {
  attribute "parent" { type = string }
}

data_source "lookup" {
  attribute "parent" { type = string }
}

apply {
  resource "node" "cluster" {}
}

apply {
  resource "node" "cluster" {}

  resource "node" "permit" {}

  provider "crosstest" {
    alias    = "inner"
    endpoint = node.cluster.id
  }

  module "service" {
    depends_on = [node.permit]

    data "lookup" "account" { parent = "account" }

    module "workers" {
      account = data.lookup.account.id
      variable "account" {}

      resource "node" "worker" {
        provider = crosstest.inner
        parent   = var.account
      }
    }

    output "name" { value = "service" }
  }

  data "lookup" "health" { depends_on = [module.service] }

  resource "node" "alarm" { depends_on = [data.lookup.health] }

  resource "node" "catalogue" { parent = jsonencode(module.service) }
}

destroy {}
