description = "A warning from validating a Framework data source, such as a deprecation, fails the invoke."
sdk         = "framework"

known "data-source-warning-fails-invoke" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_invoke.go:155"

  match "error" {
    when = (
      sdk == "framework" && terraform.failed != "plan" &&
      can(regex("(invoke|Invoke of \\S+) failed: (Attribute|Block) Deprecated", pulumi.error))
    )
  }
}

data_source "lookup" {
  attribute "name" {
    type       = string
    deprecated = "Use label."
  }
}

apply {
  data "lookup" "main" { name = "a" }
}
