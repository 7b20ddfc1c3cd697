description = "An import or a get of a Framework resource that Read does not find succeeds, with an empty state."
sdk         = "framework"

known "framework-import-of-nothing" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_read.go:223"
  link     = "https://github.com/pulumi/pulumi-terraform-bridge/issues/3555"

  match "error" {
    when = (
      sdk == "framework" && pulumi.failed == "" &&
      strcontains(terraform.error, "Cannot import non-existent remote object")
    )
  }
}

resource_type "thing" {}

get "thing" "found" { id = "none" }
