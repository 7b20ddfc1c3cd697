description = "A sensitive attribute that Pulumi holds as an object, such as a map or a flattened block, is returned in plain. A generated SDK makes up for that at the top level only."

known "sensitive-map-not-secret" {
  cause    = "engine"
  severity = "critical"
  source   = "pulumi/pkg/resource/plugin/provider_plugin.go:969"

  match "secrecy" {
    when = (
      !contains(["meta", "raw_state_delta", "diagnostics"], part) &&
      anytrue([for f in fields : f.sensitive && (contains(["map", "object"], f.type) || f.flattened && (f.nested ||
      f.element == "map"))])
    )
  }
  match "secrecy" {
    when = (
      !contains(["meta", "raw_state_delta", "diagnostics"], part) &&
      anytrue([for f in fields : f.sensitive && f.dynamic])
    )
  }
  match "secrecy" {
    when = (
      !contains(["meta", "raw_state_delta", "diagnostics"], part) &&
      field.type == "set" && field.flattened && field.holds_sensitive && anytrue([for f in schema : f.sensitive &&
      (f.type == "map" || f.flattened && f.nested)])
    )
  }
}

resource_type "thing" {
  block "auth" {
    max_items = 1
    attribute "headers" {
      type      = map(string)
      sensitive = true
    }
  }
}

apply {
  resource "thing" "main" {
    auth { headers = { a = "b" } }
  }
}
