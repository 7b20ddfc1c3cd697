description = "A resource that is bridged with DeleteBeforeReplace, or whose auto-named field is set, is deleted first even where the program would create first."

known "provider-asks-to-delete-first" {
  cause    = "design"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:195"

  match "action" {
    when = (
      part == "replace_order" && pulumi.value == "delete first" && (resource.delete_before_replace ||
      resource.sets_auto_name)
    )
  }
}

resource_type "thing" {
  attribute "zone" {
    type      = string
    force_new = true
  }
}

bridge {
  resource "thing" { delete_before_replace = true }
}

apply {
  resource "thing" "main" { zone = "a" }
}

apply {
  resource "thing" "main" {
    zone = "b"
    lifecycle { create_before_destroy = true }
  }
}
