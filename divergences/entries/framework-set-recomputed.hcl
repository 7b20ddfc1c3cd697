description = "A Framework set element with a computed attribute and no nested blocks is planned as changed at every run."
sdk         = "framework"

known "framework-set-recomputed" {
  cause    = "bridge"
  severity = "medium"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_plan.go:42"

  match "inputs" {
    when = (
      sdk == "framework" && callback == "plan" && part == "plan" && field.computed &&
      contains(["unknown", "null"], pulumi.kind) && anytrue([for f in fields : f.type == "set" && f.block &&
      f.holds_blocks])
    )
  }
}

resource_type "thing" {
  block "rule" {
    nesting = "set"
    block "inner" { nesting = "set" }
    attribute "key" {
      type     = string
      computed = true
    }
  }
}

apply {
  resource "thing" "main" {
    rule {}
  }
}

apply {
  resource "thing" "main" {
    rule {}
  }
}
