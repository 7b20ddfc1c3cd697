description = "Delete gets the custom timeout of Pulumi's last up. Under Terraform it gets that of the last plan that changed the resource, which in a replacement is the new one."

known "delete-timeout-of-other-step" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider2.go:422"

  match "inputs" {
    when = (
      sdk == "sdkv2" && part == "timeout" && callback == "delete" && (terraform.action == "replace" ||
      length(earlier) > 1) && contains(resource.delete_timeouts, pulumi.value)
    )
  }
}

resource_type "thing" {
  timeouts = { delete = "10m" }
  block "action" { force_new = true }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" {
    action {}
    timeouts { delete = "5m" }
  }
}
