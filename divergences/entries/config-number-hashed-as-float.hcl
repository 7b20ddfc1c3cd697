description = "In Configure and in a data source, SDKv2 is given a large whole number as a float, so a set of maps that holds it has another hash."

known "config-number-hashed-as-float" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfshim/sdk-v2/provider.go:188"

  match "hashes" {
    when = (
      sdk == "sdkv2" && contains(["configure", "read_data"], callback) &&
      can(regex("= -?\\d{7,}", terraform.text)) && toset(values(terraform.value)) == toset(values(pulumi.value))
    )
  }
}

provider_schema {
  attribute "x" { type = set(map(number)) }
}

resource_type "upstream" {}

apply {
  provider "crosstest" { x = [{ a = -1000000000000000 }] }

  resource "upstream" "step1" {}
}
