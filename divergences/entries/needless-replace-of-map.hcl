description = "Pulumi replaces an SDKv2 resource for a ForceNew map that has lost an empty element in the state, though no path in it changes."

known "needless-replace-of-map" {
  cause    = "bridge"
  severity = "critical"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/provider.go:1276"

  match "action" {
    when = (
      sdk == "sdkv2" && part == "" && terraform.value != "replace" && pulumi.value == "replace" &&
      length(pulumi.replace_paths) == 0 && anytrue([for f in schema : (f.type == "map" || f.element == "map") &&
      f.force_new])
    )
  }
}

resource_type "thing" {
  attribute "item" { type = string }
  block "rule" {
    as_attribute = true
    attribute "key_name" {
      type      = map(string)
      force_new = true
    }
  }
}

apply {
  resource "thing" "main" { rule = [{ key_name = { a = "" } }] }
}

apply {
  resource "thing" "main" {
    item = "a"
    rule = [{ key_name = { a = "" } }]
  }
}
