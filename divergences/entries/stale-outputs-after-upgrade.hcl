description = "Pulumi does not upgrade the state of a resource that needs no change, so what refers to it still gets the earlier release's outputs."

known "stale-outputs-after-upgrade" {
  cause       = "bridge"
  severity    = "high"
  source      = "pulumi-terraform-bridge/pkg/tfbridge/provider.go:1185"
  link        = "https://github.com/pulumi/pulumi-terraform-bridge/issues/3008"
  lossy_input = true

  match "state" { when = part == "result" && resource.after_stale && origin.dependency }
  match "inputs" { when = part == "config" && resource.after_stale && origin.dependency }
}

resource_type "thing" {
  block "index" {
    max_items = 1
    attribute "size" { type = string }
  }
}

apply {
  resource "thing" "main" {
    index { size = "a" }
  }
}

upgrade {
  bridge { auto_aliasing = false }

  resource_type "thing" {
    block "index" {
      attribute "size" { type = string }
    }
  }
}

apply {
  resource "thing" "main" {
    index { size = "a" }
  }

  output "result" { value = thing.main.index }
}
