# framework apply: action of set block: none under Terraform, update under Pulumi
# From case 300 of seed 7, partly minimised.

resource_type "thing" {
  attribute "label" { type = string }
}

apply {
  resource "thing" "main" { label = "<img src=x>" }
}

refresh {}
