description = "In a replacement, a detailed diff shows an SDKv2 set, or an attribute inside a block, as changing though it differs at most between null and zero."

known "replace-diff-shows-zero-value" {
  cause    = "bridge"
  severity = "medium"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/detailed_diff.go:141"

  match "paths" {
    when = (
      sdk == "sdkv2" && part == "changes" && pulumi.value && pulumi.action == "replace" && (length(fields) > 1 ||
      field.type == "set" || field.nested) && terraform.respelt
    )
  }
}

resource_type "thing" {
  block "outer" {
    force_new = true
    attribute "label" { type = string }
    block "inner" {
      force_new = true
      attribute "name" { type = string }
    }
  }
}

apply {
  resource "thing" "main" {
    outer {
      inner {}
      inner {}
    }
    outer {}
  }
}

apply {
  resource "thing" "main" {
    outer {
      inner {}
    }
    outer {}
  }
}
