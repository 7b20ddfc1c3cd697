description = "A Framework list or set attribute that is flattened and left out reaches the provider as empty."
sdk         = "framework"

known "framework-flattened-null-is-empty" {
  cause       = "bridge"
  severity    = "low"
  source      = "pulumi-terraform-bridge/pkg/convert/flattened.go:29"
  lossy_input = true

  match "error" {
    when = (
      sdk == "framework" && can(regex("must contain at least \\d+ elements, got: 0", pulumi.error)) &&
      terraform.kind == "null" && anytrue([for f in schema : f.flattened && !f.block])
    )
  }
  match "inputs" {
    when = (
      sdk == "framework" && contains(["config", "state"], part) && field.flattened && !field.block &&
      terraform.kind == "null" && pulumi.text == "[]"
    )
  }
}

resource_type "thing" {
  attribute "names" { type = list(string) }
}

bridge {
  resource "thing" {
    field "names" { max_items_one = true }
  }
}

apply {
  resource "thing" "main" {}
}
