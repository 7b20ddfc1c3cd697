description = "A detailed diff does not mark the path that forces a replacement when that lies inside a block that is added, removed or in a set, or when CustomizeDiff chose it."

known "replace-path-not-marked" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/detailed_diff.go:292"

  match "paths" {
    when = (
      part == "replaces" && terraform.value && pulumi.action == "replace" && (field.nested &&
      field.holds_force_new && !field.force_new && (sdk == "framework" || length(fields) > 1 ||
      terraform.config_unknown || try(length(pulumi.before), 1) > 0 || !contains(pulumi.paths, path)) ||
      length(fields) > 1 && !contains(pulumi.paths, path))
    )
  }
  match "paths" {
    when = (
      part == "replaces" && terraform.value && pulumi.action == "replace" && sdk == "sdkv2" &&
      resource.has_plan_rules && !field.force_new
    )
  }
}

resource_type "thing" {
  attribute "size" { type = number }
  plan_rule { force_new = ["size"] }
}

apply {
  resource "thing" "main" { size = 2 }
}

apply {
  resource "thing" "main" { size = 1 }
}
