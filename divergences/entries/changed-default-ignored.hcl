description = "When a release changes an SDKv2 default, Pulumi keeps using the old one and plans no update."

known "changed-default-ignored" {
  cause       = "bridge"
  severity    = "high"
  source      = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:757"
  link        = "https://github.com/pulumi/pulumi-terraform-bridge/issues/3060"
  lossy_input = true

  match "inputs" {
    when = (
      sdk == "sdkv2" && part == "config" && contains(earlier, "upgrade") && field.has_default &&
      terraform.kind == "null" && pulumi.value != field.default && origin.old_config && origin.old_state
    )
  }
}

resource_type "lamp" {
  attribute "colour" {
    type    = string
    default = "red"
  }
}

apply {
  resource "lamp" "main" {}
}

upgrade {
  resource_type "lamp" {
    attribute "colour" {
      type    = string
      default = "blue"
    }
  }
}

apply {
  resource "lamp" "main" {}
}
