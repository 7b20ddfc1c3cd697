description = "In a replacement, a detailed diff also marks changes that force none, if they lie inside or around a ForceNew field."

known "replace-path-guessed" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/detailed_diff.go:292"

  match "paths" {
    when = (
      sdk == "sdkv2" && part == "replaces" && pulumi.value && (field.holds_force_new ||
      anytrue([for f in fields : f.force_new]))
    )
  }
}

resource_type "thing" {
  attribute "zone" {
    type      = string
    force_new = true
  }
  block "rule" {
    force_new = true
    max_items = 1
    attribute "name" { type = string }
  }
}

apply {
  resource "thing" "main" {
    zone = "a"
    rule { name = "a" }
  }
}

apply {
  resource "thing" "main" {
    zone = "b"
    rule { name = "b" }
  }
}
