description = "Pulumi keeps the duplicates in a Framework set, which Terraform drops. In a program's inputs the Framework rejects them."
sdk         = "framework"

known "framework-duplicate-set-elements" {
  cause       = "bridge"
  severity    = "high"
  source      = "pulumi-terraform-bridge/pkg/convert/set.go:46"
  link        = "https://github.com/pulumi/pulumi-terraform-bridge/issues/924"
  lossy_input = true

  match "error" {
    when = (
      sdk == "framework" && terraform.failed != "plan" && strcontains(pulumi.error, "Duplicate Set Element")
    )
  }
  match "value" {
    when = (
      sdk == "framework" && terraform.kind == "set" && pulumi.length > terraform.length &&
      contains(losses, "duplicate")
    )
  }
}

resource_type "thing" {
  attribute "names" { type = set(string) }
}

apply {
  resource "thing" "main" { names = ["a", "a"] }
}
