description = "The bridge does not store resource identity, so the provider receives none, and cannot notice that it has changed."

known "resource-identity-dropped" {
  cause    = "bridge"
  severity = "medium"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_read.go:156"
  link     = "https://github.com/pulumi/pulumi-terraform-bridge/issues/3106"

  match "inputs" { when = part == "identity" && path == "" && pulumi.kind == "null" }
  match "error" {
    severity = "high"
    when     = part == "" && pulumi.kind == "null" && startswith(terraform.value, "Unexpected Identity Change")
  }
}

resource_type "disk" {
  identity = ["id", "zone"]
  attribute "zone" { type = string }
}

apply {
  resource "disk" "main" { zone = "a" }
}

refresh {}
