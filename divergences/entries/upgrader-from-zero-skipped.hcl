description = "SDKv2 state that has neither a schema version nor a raw state delta is taken to be current, so the upgraders from version 0 do not run. A provider can opt out with EnableZeroDefaultSchemaVersion."

known "upgrader-from-zero-skipped" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:1388"

  match "inputs" {
    when = (
      sdk == "sdkv2" && plugin.skips_upgrader && contains(["state", "old_getters", "getters"], part) &&
      (origin.old_state || pulumi.zero)
    )
  }
}

resource_type "memo" {
  attribute "note" { type = string }
}

bridge { raw_state_delta = false }

apply {
  resource "memo" "main" { note = "a" }
}

upgrade {
  resource_type "memo" {
    version = 1
    attribute "note" { type = string }
    upgrader "0" { state = { note = upper(old.note) } }
  }
}

apply {
  resource "memo" "main" { note = "A" }
}
