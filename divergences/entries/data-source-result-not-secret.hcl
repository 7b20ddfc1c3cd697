description = "The sensitive attributes of a data source come back from an invoke in plain."

known "data-source-result-not-secret" {
  cause    = "bridge"
  severity = "critical"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/provider.go:1997"
  link     = "https://github.com/pulumi/pulumi-terraform-bridge/issues/1051"

  match "secrecy" {
    when = (
      part == "result" && resource.data && (anytrue([for f in fields : f.sensitive]) || field.type == "set" &&
      field.holds_sensitive)
    )
  }
}

data_source "login" {
  attribute "token" {
    type      = string
    computed  = true
    sensitive = true
  }
}

apply {
  data "login" "main" {}
}
