description = "A replacement takes the new value of a field whose changes are ignored or suppressed, but Pulumi's diff does not show it."

known "replace-diff-omits-ignored" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/diff.go:272"

  match "paths" {
    when = (
      part == "changes" && terraform.value && terraform.action == "replace" && (resource.ignores_path ||
      anytrue([for f in fields : f.suppress_diff || f.state_func]))
    )
  }
}

resource_type "thing" {
  attribute "zone" {
    type      = string
    force_new = true
  }
  attribute "label" { type = string }
}

apply {
  resource "thing" "main" { zone = "a" }
}

apply {
  resource "thing" "main" {
    zone  = "b"
    label = "b"
    lifecycle { ignore_changes = [label] }
  }
}
