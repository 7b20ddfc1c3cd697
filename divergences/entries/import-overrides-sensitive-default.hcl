description = "After an import, an attribute inside a sensitive SDKv2 block keeps the value that was read, where Terraform gives it its default."

known "import-overrides-sensitive-default" {
  cause       = "bridge"
  severity    = "high"
  source      = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:1929"
  lossy_input = true

  match "inputs" {
    when = (
      sdk == "sdkv2" && part == "config" && resource.imported && field.has_default &&
      anytrue([for f in fields : f.sensitive]) && terraform.kind == "null" && (pulumi.value == terraform.before ||
      in_set && strcontains(jsonencode(terraform.before), "\"${field.name}\":${jsonencode(pulumi.value)}"))
    )
  }
}

resource_type "thing" {
  block "x" {
    sensitive = true
    attribute "status" {
      type    = string
      default = "a"
    }
  }
}

existing "thing" "z1/old" { state = { x = [{}] } }

apply {
  resource "thing" "main" {
    x {}
  }

  import {
    to = thing.main
    id = "z1/old"
  }
}
