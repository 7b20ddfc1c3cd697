description = "Pulumi has no types to pass on, so a dynamic value reaches the provider with a guessed one, such as a list for a tuple."
sdk         = "framework"

known "dynamic-type-guessed" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/convert/dynamic.go:33"

  match "inputs" {
    when = (
      terraform.type != pulumi.type && terraform.text == pulumi.text && (part != "state" || field.optional ||
      field.required)
    )
  }
}

resource_type "thing" {
  attribute "payload" { type = any }
}

apply {
  resource "thing" "main" { payload = [1] }
}
