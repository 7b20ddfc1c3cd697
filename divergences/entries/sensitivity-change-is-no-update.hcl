description = "Terraform plans an update when a value only becomes, or stops being, sensitive. Pulumi plans nothing."

known "sensitivity-change-is-no-update" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/provider.go:1185"

  match "action" {
    when = (
      contains(["update", "import, then update"], terraform.value) && contains(["none", "import"], pulumi.value) &&
      step != "refresh" && length(terraform.paths) == 0 && (terraform.has_secret || resource.marks_values ||
      anytrue([for f in schema : f.write_only || f.sensitive]))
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
  resource "thing" "main" { label = sensitive("a") }
}
