description = "Terraform can plan an update for a change in the timeouts block alone. Pulumi plans nothing."

known "timeouts-change-is-no-update" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider2.go:211"

  match "action" {
    when = (
      sdk == "sdkv2" && contains(["update", "import, then update", "replace"], terraform.value) &&
      contains(["none", "import"], pulumi.value) && length(terraform.paths) > 0 &&
      alltrue([for p in terraform.paths : startswith(p, "timeouts") || contains(terraform.respelt_paths, p) ||
      p == "id" || resource.imported && strcontains(p, "[*]")]) &&
      anytrue([for p in terraform.paths : startswith(p, "timeouts")])
    )
  }
}

resource_type "thing" {
  timeouts = { update = "10m" }
  block "tags" {
    nesting = "set"
    block "tags" {}
  }
}

existing "thing" "z1/old" { state = { tags = [{}] } }

apply {
  resource "thing" "main" {
    tags {}
    timeouts {}
  }

  import {
    to = thing.main
    id = "z1/old"
  }
}
