sdk = "framework"

resource_type "thing" {
  block "type" {
    attribute "size" {
      type           = string
      plan_modifiers = ["requires_replace"]
    }
  }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" {
    type { size = "a" }
  }
}
