description = "The Framework pairs a set's old and new elements by position. Pulumi has them in another order than Terraform, so a field inside can force a replacement on one side only."
sdk         = "framework"

known "framework-set-order-forces-replace" {
  cause    = "bridge"
  severity = "critical"
  source   = "pulumi-terraform-bridge/pkg/convert/set.go:46"
  link     = "https://github.com/pulumi/pulumi-terraform-bridge/issues/3573"

  match "action" {
    when = (
      sdk == "framework" && part == "" && step != "refresh" &&
      toset([terraform.value, pulumi.value]) == toset(["update", "replace"]) && length(replace_fields) > 0 &&
      alltrue([for f in replace_fields : f.type == "set" && f.holds_force_new])
    )
  }
}

resource_type "thing" {
  block "rule" {
    nesting = "set"
    attribute "key_name" {
      type      = string
      force_new = true
    }
  }
}

apply {
  resource "thing" "main" {
    rule { key_name = "a" }
    rule {}
  }
}

apply {
  resource "thing" "main" {
    rule { key_name = "a" }
  }
}
