description = "When a replacement has failed after its delete, Pulumi's next plan still gives the provider the state of what was deleted."

known "deleted-resource-still-diffed" {
  cause    = "engine"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:1905"

  match "inputs" {
    when = (
      callback == "plan" && terraform.action == "create" && pulumi.action == "create" && pulumi.stored_earlier &&
      (part == "id" && terraform.value == "" || part != "config" && (terraform.kind == "null" || terraform.zero))
    )
  }
}

resource_type "thing" {
  attribute "zone" { type = string }
  plan_rule { force_new = ["zone"] }
  fail "create" { when = self.zone == "b" }
}

apply {
  resource "thing" "main" { zone = "a" }
}

apply {
  resource "thing" "main" { zone = "b" }
}

apply {
  resource "thing" "main" { zone = "c" }
}
