# sdkv2 apply: inputs (raw config in create) of string attribute: null under Terraform, a value under Pulumi
# From case 40 of seed 7, minimal.

resource_type "thing" {
  attribute "label" { type = string }
}

apply {
  resource "thing" "main" { label = "<img src=x>" }
}
