description = "When a child of a remote component fails, Pulumi with --continue-on-error still goes on to what depends on the whole component."

known "dependent-of-failed-component-goes-ahead" {
  cause    = "engine"
  severity = "high"
  source   = "pulumi/pkg/resource/deploy/source_eval.go:2487"

  match "calls" {
    when = (
      form == "remote" && terraform.length == 0 && after_failed_child &&
      contains(["create", "update", "create delete", "delete create", "read_data"], join(" ", pulumi.value))
    )
  }
}

resource_type "node" {}

resource_type "broken" {
  fail "create" { message = "out of capacity" }
}

apply {
  module "database" {
    resource "broken" "server" {}
  }

  resource "node" "monitor" { depends_on = [module.database] }
}
