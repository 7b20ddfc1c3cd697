description = "The bridge fails when a provider returns more than one element for a flattened list, which Terraform stores."

known "max-items-exceeded-by-provider" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:1248"
  link     = "https://github.com/pulumi/pulumi-terraform-bridge/issues/3391"

  match "error" {
    when = (
      sdk == "sdkv2" && terraform.failed != "plan" &&
      strcontains(pulumi.error, "Unexpected multiple elements in array with MaxItems=1") && (terraform.overfull ||
      anytrue([for f in schema : f.flattened && f.type == "set" && (f.holds_blocks || f.holds_computed)]))
    )
  }
  match "error" {
    when = (
      sdk == "framework" && terraform.failed != "plan" && terraform.overfull &&
      strcontains(pulumi.error, "IsMaxItemsOne list or set has too many")
    )
  }
}

resource_type "thing" {
  attribute "names" {
    type      = list(string)
    max_items = 1
  }
}

existing "thing" "old" {
  state = { names = ["a", "b"] }
}

get "thing" "found" { id = "old" }
