description = "When the update of a resource that has moved fails, Terraform has stored it under its new address, and Pulumi under its old."
sdk         = "framework"

known "failed-move-keeps-old-name" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:1905"

  match "state" {
    when = (
      path == "" && part == "" && resource.moved_away && terraform.kind == "null" && pulumi.failed == "apply" &&
      pulumi.stored_earlier
    )
  }
}

resource_type "thing" {
  attribute "mode" { type = string }
  fail "update" { message = "the cloud said no" }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "renamed" { mode = "a" }

  moved {
    from = thing.main
    to   = thing.renamed
  }
}
