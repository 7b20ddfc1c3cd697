description = "Under ignore_changes Terraform keeps what the old state has. Pulumi keeps its old inputs, which lack what was computed, upgraded or imported, or has drifted."

known "ignore-changes-from-old-inputs" {
  cause    = "design"
  severity = "medium"
  source   = "pulumi/pkg/resource/deploy/step_generator.go:3243"

  match "inputs" {
    when = (
      sdk == "sdkv2" && callback == "plan" && resource.ignores_path && contains(["plan", "getters"], part) &&
      origin.config
    )
  }
  match "value" {
    when = (
      sdk == "sdkv2" && resource.ignores_path && terraform.text_without_zeros == pulumi.text_without_zeros
    )
  }
}

resource_type "thing" {
  block "rule" {
    attribute "size" { type = number }
  }
}

apply {
  resource "thing" "main" {
    rule {}
  }
}

drift "thing.main" {
  state = { rule = [{ size = 1 }] }
}

refresh {}

apply {
  resource "thing" "main" {
    rule {}
    lifecycle { ignore_changes = [rule] }
  }
}
