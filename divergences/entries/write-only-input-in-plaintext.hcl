description = "Check does not mark a write-only input secret, so Pulumi stores and displays it in plaintext unless an SDK has marked it."
sdk         = "framework"

known "write-only-input-in-plaintext" {
  cause    = "bridge"
  severity = "critical"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/secrets.go:50"

  match "secrecy" {
    when = (
      contains(["checkpoint_inputs", "display"], part) && terraform.value == "write-only" &&
      !anytrue([for f in fields : f.sensitive]) && (length(fields) > 1 || raw_resources)
    )
  }
}

resource_type "thing" {
  block "login" {
    attribute "password" {
      type       = string
      write_only = true
    }
  }
}

apply {
  resource "thing" "main" {
    login { password = "hunter2" }
  }
}
