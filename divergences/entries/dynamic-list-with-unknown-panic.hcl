description = "The bridge panics on a dynamic value that is a list with an unknown element."
sdk         = "framework"

known "dynamic-list-with-unknown-panic" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/convert/dynamic.go:33"

  match "error" {
    when = (
      sdk == "framework" && terraform.failed != "plan" && anytrue([for f in schema : f.dynamic]) &&
      can(regex("panic: (lists|maps) must only contain one type of element", pulumi.error))
    )
  }
}

resource_type "thing" {
  attribute "ipv6_cidr" { type = any }
}

resource_type "upstream" {
  attribute "out2" {
    type     = string
    computed = true
  }
}

apply {
  resource "thing" "main" { ipv6_cidr = [upstream.step1.out2] }

  resource "upstream" "step1" {}
}
