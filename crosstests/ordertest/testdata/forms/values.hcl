description = "Sets, nulls, secrets and partly unknown values keep their meaning through nested modules."

resource_type "node" {
  attribute "parent" { type = string }
  attribute "tags" { type = map(string) }
  attribute "sizes" { type = list(number) }
}

apply {
  resource "node" "network" {}

  module "outer" {
    tags     = { network = node.network.id, plain = "known", hidden = sensitive("hush") }
    zones    = toset(["b", "a"])
    nothing  = null
    the-size = "3"

    variable "tags" {}
    variable "zones" {}
    variable "nothing" { default = "unused" }
    variable "the-size" { type = number }
    variable "left_out" { default = 5 }

    module "inner" {
      tags  = merge(var.tags, { for key, zone in var.zones : key => zone })
      sizes = [var.the-size, var.left_out]

      variable "tags" {}
      variable "sizes" {}

      resource "node" "server" {
        tags  = var.tags
        sizes = var.sizes
      }

      output "id" { value = node.server.id }
    }

    resource "node" "spare" { parent = var.nothing }

    output "id" { value = module.inner.id }
    output "zones" { value = var.zones }
    output "secret" {
      value     = var.tags.hidden
      sensitive = true
    }
  }

  resource "node" "app" {
    parent = module.outer.secret
    tags   = { for key, zone in module.outer.zones : key => zone }
  }

  resource "node" "client" { parent = module.outer.id }
}

destroy {}
