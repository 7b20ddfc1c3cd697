description = "SDKv2 plans no change for an unknown dynamic block inside a block. Terraform then makes none, where Pulumi diffs again and updates."

known "unknown-block-planned-as-no-change" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:1905"

  match "calls" {
    when = (
      sdk == "sdkv2" && callback == "" && terraform.config_unknown && terraform.action == "none" &&
      terraform.length == 0 && contains(["update", "create delete", "delete create"], join(" ", pulumi.value))
    )
  }
}

resource_type "thing" {
  block "outer" {
    attribute "label" { type = string }
    block "inner" {
      attribute "name" { type = string }
    }
  }
}

resource_type "source" {
  attribute "names" {
    type     = list(string)
    computed = true
    value    = ["a"]
  }
}

apply {
  resource "thing" "main" {
    outer { label = "a" }
  }
}

apply {
  resource "thing" "main" {
    outer {
      label = "a"
      dynamic "inner" {
        for_each = source.main.names
        content { name = "b" }
      }
    }
  }
  resource "source" "main" {}
}
