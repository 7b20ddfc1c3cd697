description = "Pulumi's display panics on a map key that ends in a backslash."
sdk         = "framework"

known "display-panics-on-backslash" {
  cause    = "engine"
  severity = "high"
  source   = "pulumi/sdk/go/common/resource/property_compatibility.go:192"

  match "error" {
    when = (
      terraform.kind == "null" && strcontains(pulumi.value, "Failed to unmarshal PropertyPath") &&
      strcontains(pulumi.value, "missing closing quote in property name")
    )
  }
}

resource_type "thing" {
  attribute "tags" { type = map(string) }
}

apply {
  resource "thing" "main" { tags = { "C:\\" = "v" } }
}
