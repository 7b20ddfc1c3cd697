description = "A map key * in ignore_changes is that one key to Terraform, and every key to Pulumi."
sdk         = "framework"

known "ignore-changes-star-is-wildcard" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:3243"

  match "value" { when = resource.ignores_star && pulumi.value == pulumi.before }
}

resource_type "thing" {
  attribute "ipv6_cidr" { type = map(bool) }
}

apply {
  resource "thing" "main" { ipv6_cidr = { a = true } }
}

apply {
  resource "thing" "main" {
    ipv6_cidr = { b = true }
    lifecycle { ignore_changes = [ipv6_cidr["*"]] }
  }
}
