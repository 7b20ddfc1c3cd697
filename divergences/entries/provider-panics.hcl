description = "The provider or its SDK panics under Terraform too, so the bridge is not the cause."

known "provider-panics" {
  cause    = "design"
  severity = "high"

  match "error" {
    when = (
      part == "panic" && terraform.kind == "string" && (pulumi.kind == "null" || pulumi.value == terraform.value)
    )
  }
}

resource_type "thing" {
  fail "create" {
    message = "out of capacity"
    panic   = true
  }
}

apply {
  resource "thing" "main" {}
}
