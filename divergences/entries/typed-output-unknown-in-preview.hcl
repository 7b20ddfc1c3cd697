description = "In a preview, a generated SDK makes an output unknown if it is null or partly unknown, so its dependents can show changes that do not happen."

known "typed-output-unknown-in-preview" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/sdk/go/pulumi/context.go:2643"

  match "value" {
    when = (
      reads_widened_output && pulumi.has_unknown && origin.dependency &&
      (contains(["plan", "configure"], callback) || callback == "" && (step == "plan" || part == ""))
    )
  }
  match "inputs" {
    when = (
      sdk == "sdkv2" && callback == "plan" && part == "getters" && pulumi.zero &&
      contains(known_in_config, "typed-output-unknown-in-preview")
    )
  }
  match "action" {
    when = (
      contains(known_in_config, "typed-output-unknown-in-preview") && pulumi.config_unknown && part == "" &&
      contains(["none update", "none replace", "update replace"], "${terraform.value} ${pulumi.value}")
    )
  }
  match "calls" {
    when = (
      reads_widened_output && contains(["read_data", "function"], callback) && pulumi.length < terraform.length
    )
  }
}

resource_type "memo" {
  attribute "note" { type = string }
}

data_source "lookup" {
  attribute "note" { type = string }
}

apply {
  resource "memo" "first" {}
  resource "memo" "second" { note = memo.first.note }
}

plan {
  resource "memo" "first" {}
  resource "memo" "second" { note = memo.first.note }

  data "lookup" "main" { note = memo.first.note }
}
