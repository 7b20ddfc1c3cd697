description = "With --continue-on-error, the engine panics when a new default provider fails to configure during up. The crash shows with --pulumi cli: in process, crosstest defers the error to the next RPC."

known "failed-configure-crashes-engine" {
  cause    = "engine"
  severity = "high"
  source   = "pulumi/pkg/resource/deploy/default_providers.go:250"

  match "error" {
    when = (
      engine_crash && contains(terraform.failed_calls, "configure") && (pulumi.kind == "null" ||
      strcontains(pulumi.value, "panic: "))
    )
  }
}

provider_schema {
  attribute "token" { type = string }

  fail "configure" {
    when    = self.token != "valid"
    message = "the token is invalid"
  }
}

resource_type "memo" {}

data_source "lookup" {
  attribute "note" { type = string }
}

apply {
  provider "crosstest" { token = "expired" }

  provider "crosstest" {
    alias = "other"
    token = "valid"
  }

  resource "memo" "main" { provider = crosstest.other }

  # The invoke is deferred, so the preview does not configure the default provider.
  data "lookup" "main" { note = memo.main.id }
}
