description = "Pulumi fails when the value of a dynamic attribute changes its type."
sdk         = "framework"

known "dynamic-type-change-fails" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_diff.go:43"
  link     = "https://github.com/pulumi/pulumi-terraform-bridge/issues/3122"

  match "error" {
    when = (
      sdk == "framework" && terraform.failed != "plan" && anytrue([for f in schema : f.dynamic]) &&
      can(regex("Error converting .*can't unmarshal tftypes|Can't diff values of different types", pulumi.error))
    )
  }
}

resource_type "box" {
  attribute "payload" { type = any }
}

apply {
  resource "box" "main" { payload = "a" }
}

apply {
  resource "box" "main" { payload = 1 }
}
