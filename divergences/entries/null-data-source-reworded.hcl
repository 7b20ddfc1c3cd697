description = "When a Framework data source returns no object, the bridge fails with a decoding error instead of saying so."
sdk         = "framework"

known "null-data-source-reworded" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/pf/tfbridge/provider_invoke.go:116"

  match "error" {
    when = (
      sdk == "framework" && startswith(terraform.error, "Provider produced null object") &&
      strcontains(pulumi.error, "cannot decode state from a call to ReadDataSource")
    )
  }
}

data_source "zone" {
  no_result = true
}

apply {
  data "zone" "main" {}
}
