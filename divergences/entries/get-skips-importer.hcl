description = "A get that is given some state goes straight to Read, without running the importer."

known "get-skips-importer" {
  cause    = "bridge"
  severity = "high"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/provider.go:1555"
  link     = "https://github.com/pulumi/pulumi-terraform-bridge/issues/2282"

  match "calls" { when = resource.partial_state && terraform.value[0] == "import" && pulumi.value == ["read"] }
  match "state" { when = sdk == "framework" && resource.partial_state && part == "result" && pulumi.kind == "null" }
}

resource_type "thing" {
  attribute "label" { type = string }
}

existing "thing" "old" {}

get "thing" "found" {
  id    = "old"
  state = { label = "a" }
}
