description = "Pulumi retries a partially created resource as an update, which always fails for an SDKv2 resource that has no Update. Terraform replaces it."

known "partial-create-without-update" {
  cause    = "design"
  severity = "high"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:2062"

  match "error" {
    when = (
      sdk == "sdkv2" && step == "apply" && contains(terraform.failed_earlier, "create") &&
      strcontains(pulumi.value, "doesn't support update")
    )
  }
}

resource_type "thing" {
  fail "create" { keep = true }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" {}
}
