description = "The bridge drops the error of an SDKv2 importer, and Pulumi reports that the resource does not exist."

known "importer-error-dropped" {
  cause    = "bridge"
  severity = "medium"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider2.go:448"

  match "error" {
    when = (
      sdk == "sdkv2" && part == "reason" && contains(pulumi.failed_calls, "import") &&
      can(regex("resource '.*' does not exist", pulumi.error))
    )
  }
}

resource_type "memo" {
  fail "import" { message = "the id is malformed" }
}

existing "memo" "old" {}

import "memo" "main" { id = "old" }
