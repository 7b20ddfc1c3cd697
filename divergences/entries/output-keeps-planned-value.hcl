description = "When SDKv2 stores a zero or a computed value where it planned null, or skips a nested StateFunc, a Terraform output keeps what was planned. Pulumi's has the stored value."

known "output-keeps-planned-value" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/provider.go:1381"

  match "state" {
    when = (
      sdk == "sdkv2" && contains(["apply", "plan"], step) && startswith(address, "output.") &&
      terraform.text_without_zeros == pulumi.text_without_zeros
    )
  }
}

resource_type "thing" {
  attribute "label" { type = string }
}

apply {
  resource "thing" "main" { label = "a" }
}

apply {
  resource "thing" "main" {}
  output "label" { value = thing.main.label }
}
