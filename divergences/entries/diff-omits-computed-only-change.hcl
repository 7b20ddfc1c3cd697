description = "An SDKv2 detailed diff omits the known new value of a computed-only attribute, because Pulumi would display it as deleted."

known "diff-omits-computed-only-change" {
  link     = "https://github.com/pulumi/pulumi/issues/26087"
  cause    = "bridge"
  severity = "medium"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/detailed_diff_output_filter.go:37"

  match "diff" {
    when = (
      part == "returned" && sdk == "sdkv2" && pulumi.value.kind == "none" && fields[0].computed && !fields[0].optional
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
