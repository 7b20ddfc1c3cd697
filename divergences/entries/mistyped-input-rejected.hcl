description = "A Pulumi input of the wrong type is rejected unless the bridge coerces it. Terraform converts or rejects such a value before the provider is called. Unlike SDKv2, the Framework bridge takes no string for a bool, and no object for a list of blocks or the reverse."

known "mistyped-input-rejected" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_check.go:118"

  match "error" {
    when = (
      part == "" && terraform.kind == "null" && pulumi.failed == "plan" && !strcontains(pulumi.error, "panic") &&
      anytrue([
        for input in resource.mistyped_inputs : strcontains(pulumi.value, input.name) &&
        (sdk == "framework" ? !input.converts || input.kind == "bool" : !input.converts && !input.block)
      ])
    )
  }
}

resource_type "disk" {
  attribute "label" { type = string }
}

apply {
  resource "disk" "main" {
    label = "a"
    lifecycle { pulumi_inputs = { label = { text = "a" } } }
  }
}
