description = "The bridge replaces the Framework's message for a missing required attribute with one of its own."
sdk         = "framework"

known "missing-attribute-reworded" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/check_failures.go:360"

  match "error" {
    when = (
      sdk == "framework" && part == "message" &&
      startswith(terraform.value, "Must set a configuration value for the") &&
      strcontains(pulumi.error, "Missing required")
    )
  }
}

resource_type "thing" {
  attribute "label" {
    type     = string
    required = true
  }
}

apply {
  resource "thing" "main" { label = null }
}
