description = "The bridge gives a Framework field its default or auto-name although a conflicting field is set, and the provider's validation then fails."
sdk         = "framework"

known "framework-default-ignores-conflict" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_check.go:95"

  match "error" {
    when = (
      sdk == "framework" && part == "" && terraform.kind == "null" && pulumi.failed == "plan" &&
      anytrue([for f in schema : f.bridge_default && can(regex("(conflicts with|exactly one of|cannot be specified when)[^.]*\\b${f.name}\\b", pulumi.error))])
    )
  }
}

resource_type "thing" {
  attribute "name" { type = string }
  attribute "name_prefix" {
    type           = string
    conflicts_with = ["name"]
  }
}

bridge {
  resource "thing" {
    field "name" { auto_name = true }
  }
}

apply {
  resource "thing" "main" { name_prefix = "p" }
}
