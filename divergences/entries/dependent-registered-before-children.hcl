description = "A resource that depends on a local component misses the children that are registered after it, so they may be deleted from under it."

known "dependent-registered-before-children" {
  cause    = "engine"
  severity = "high"
  source   = "pulumi/pkg/resource/deploy/source_eval.go:2487"
  link     = "https://github.com/pulumi/pulumi/issues/7833"

  match "order" {
    when = (
      edge.dependents_first && form == "local" && !edge.stored && part == "" && callback == "" && edge.whole_module
    )
  }
}

resource_type "node" {}

schedule { dependents_first = true }

apply {
  module "database" {
    resource "node" "server" {}
  }

  resource "node" "monitor" { depends_on = [module.database] }
}

destroy {}
