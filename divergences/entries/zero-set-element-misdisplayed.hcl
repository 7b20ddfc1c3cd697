description = "SDKv2 can drop a set element that has only zero values from its plan, and Pulumi's display follows the inputs instead."

known "zero-set-element-misdisplayed" {
  cause    = "engine"
  severity = "low"
  source   = "pulumi/pkg/engine/detailedDiff.go:198"

  match "diff" {
    when = (
      part == "displayed" && sdk == "sdkv2" && endswith(path, "[*]") &&
      !can(regex("(old|new) =", terraform.text_without_zeros)) && !strcontains(pulumi.text_without_zeros, "new =")
    )
  }
}

resource_type "thing" {
  attribute "groups" { type = list(set(string)) }
}

apply {
  resource "thing" "main" { groups = [[""]] }
}

plan {
  resource "thing" "main" { groups = [["", "a"]] }
}
