description = "With accurate previews, a Framework resource that has a set inside a set makes the bridge panic."
sdk         = "framework"

known "accurate-previews-nested-set-panic" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/pf/internal/schemashim/attr_schema.go:169"

  match "error" { when = resource.accurate_previews && strcontains(pulumi.error, "NewSet() should not be called") }
}

resource_type "thing" {
  block "outer" {
    nesting = "set"
    block "inner" { nesting = "set" }
  }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" {
    outer {}
  }
}
