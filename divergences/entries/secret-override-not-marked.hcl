description = "The bridge does not mark an SDKv2 output that only its own settings make secret. A generated SDK marks a top-level one, and a nested one is stored in plaintext."

known "secret-override-not-marked" {
  cause    = "bridge"
  severity = "critical"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:1289"

  match "secrecy" {
    when = (
      sdk == "sdkv2" && field.bridge_secret && !field.sensitive &&
      (part == "response" || length(fields) > 1 && contains(["", "plan", "checkpoint_outputs", "display"], part))
    )
  }
}

resource_type "user" {
  block "key" {
    attribute "name" { type = string }
    attribute "token" {
      type     = string
      computed = true
      value    = "token-12345678"
    }
  }
}

bridge {
  resource "user" {
    field "key.token" { secret = true }
  }
}

apply {
  resource "user" "main" {
    key { name = "a" }
  }
}
