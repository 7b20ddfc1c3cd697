description = "A Framework resource has no detailed diff without accurate previews, or if it misses a set, so Pulumi displays only how its inputs change."
sdk         = "framework"

known "framework-preview-diffs-inputs" {
  cause    = "bridge"
  severity = "medium"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_diff.go:140"

  match "diff" {
    when = (
      part == "displayed" && step != "refresh" && sdk == "framework" &&
      (!resource.accurate_previews || field.type == "set") && (
      pulumi.value.kind == "none" && pulumi.value.old == pulumi.value.new && !pulumi.value.secret ||
      pulumi.value.kind == "add" && pulumi.value.old == null)
    )
  }
}

resource_type "thing" {
  attribute "size" { type = number }
  attribute "double" {
    type     = number
    computed = true
  }
  plan_rule {
    set = { double = 2 * new.size }
  }
}

apply {
  resource "thing" "main" { size = 1 }
}

plan {
  resource "thing" "main" { size = 2 }
}
