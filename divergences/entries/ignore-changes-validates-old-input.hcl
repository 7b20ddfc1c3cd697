description = "Pulumi validates the old input that ignore_changes keeps, and Terraform the new, so that only one refuses it or warns of it."

known "ignore-changes-validates-old-input" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:3243"

  match "error" {
    when = (
      part == "warning" && callback == "" && anytrue([for f in resource.ignored_fields : f.deprecated ||
      f.holds_deprecated])
    )
  }
  match "error" {
    when = (
      part != "reason" &&
      can(regex("Conflicting configuration arguments|Conflicting values", "${terraform.error} ${pulumi.error}")) &&
      anytrue([for f in resource.ignored_fields : strcontains("${terraform.error} ${pulumi.error}", f.name)])
    )
  }
  match "error" {
    when = (
      contains(["", "plan"], part) && terraform.failed == "plan" &&
      can(regex("is not valid|Missing Configuration|must contain at", terraform.error)) &&
      anytrue([for f in resource.ignored_fields : strcontains(terraform.error, f.name) || f.nested])
    )
  }
}

resource_type "thing" {
  attribute "label" {
    type       = string
    deprecated = "Use name."
  }
}

apply {
  resource "thing" "main" { label = "a" }
}

apply {
  resource "thing" "main" {
    lifecycle { ignore_changes = [label] }
  }
}
