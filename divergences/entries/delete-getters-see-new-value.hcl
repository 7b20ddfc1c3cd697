description = "In a replacement under Terraform, Delete's getters return the new value of an attribute that has a StateFunc. Under Pulumi they return the old."

known "delete-getters-see-new-value" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider2.go:422"

  match "inputs" {
    when = (
      callback == "delete" && part == "getters" && terraform.action == "replace" && origin.old_state &&
      (field.state_func || anytrue([for f in fields : f.type == "set" && f.holds_state_func]))
    )
  }
}

resource_type "thing" {
  attribute "zone" {
    type       = string
    force_new  = true
    state_func = lower(value)
  }
}

apply {
  resource "thing" "main" { zone = "a" }
}

apply {
  resource "thing" "main" { zone = "b" }
}
