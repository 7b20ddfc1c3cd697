description = "A refresh makes Pulumi forget that a resource was only half created, so it is never finished. Terraform still replaces it."

known "refresh-forgets-failed-create" {
  cause    = "engine"
  severity = "high"
  source   = "pulumi/pkg/resource/deploy/step.go:1804"
  link     = "https://github.com/pulumi/pulumi/issues/17949"

  match "action" {
    when = (
      terraform.tainted && !pulumi.tainted && contains(earlier, "refresh") && terraform.value == "replace" &&
      contains(["none", "update"], pulumi.value)
    )
  }
  match "calls" {
    when = (
      terraform.tainted && !pulumi.tainted && contains(earlier, "refresh") && callback == "plan" &&
      terraform.length == 0 && pulumi.length == 1
    )
  }
}

resource_type "thing" {
  fail "create" {
    message = "the cloud said no"
    keep    = true
  }
}

apply {
  resource "thing" "main" {}
}

refresh {}

apply {
  resource "thing" "main" {}
}
