description = "When an update turns out to change nothing, Terraform does not store its new dependency. If a later delete of the resource fails, only Pulumi keeps what it depends on."

known "idle-update-stores-no-dependency" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:1905"

  match "calls" {
    when = (
      callback == "" && terraform.value == ["delete"] && pulumi.length == 0 && pulumi.held_back &&
      !terraform.held_back
    )
  }
}

resource_type "thing" {
  attribute "action" {
    type     = bool
    optional = true
    computed = true
  }
  fail "delete" { message = "the cloud said no" }
}

resource_type "upstream" {
  attribute "out1" {
    type     = bool
    computed = true
  }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" { action = upstream.step2.out1 }

  resource "upstream" "step2" {}
}

destroy {}
