description = "A detailed diff leaves out a set whose old and new elements get the same hash."
sdk         = "framework"

known "diff-misses-set-change" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/detailed_diff.go:688"

  match "paths" {
    when = (
      sdk == "sdkv2" && terraform.value && field.type == "set" && (field.hash || field.holds_hash ||
      field.holds_computed || field.element == "set" || terraform.has_empty_block || terraform.respelt) &&
      !contains(pulumi.paths, path)
    )
  }
  match "paths" {
    when = (
      sdk == "framework" && resource.accurate_previews && terraform.value && (field.type == "set" ||
      field.holds_set)
    )
  }
  match "diff" {
    when = (
      part == "returned" && in_set && pulumi.value.kind == "none" &&
      (sdk == "framework" || anytrue([for f in fields : f.hash]) ||
      field.holds_computed && !anytrue([for p in pulumi.paths : startswith(p, fields[0].name)]))
    )
  }
}

resource_type "thing" {
  block "rule" {
    nesting = "set"
    attribute "name" { type = string }
  }
  attribute "label" { type = string }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" {
    rule {}
  }
}

apply {
  resource "thing" "main" {
    label = "a"
    rule { name = "a" }
  }
}
