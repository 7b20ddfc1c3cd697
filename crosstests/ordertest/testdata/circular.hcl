description = "A module's input comes from its own output, which a remote component cannot wait for."

resource_type "node" {
  attribute "parent" { type = string }
}

apply {
  module "pair" {
    given = node.between.id
    variable "given" {}
    resource "node" "first" {}
    resource "node" "second" { parent = var.given }
    output "first" { value = node.first.id }
  }

  resource "node" "between" { parent = module.pair.first }
}

destroy {}
