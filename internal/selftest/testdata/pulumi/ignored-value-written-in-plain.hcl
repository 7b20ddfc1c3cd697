description = "A value that the program writes in plaintext is not a leak, although ignore_changes keeps an old mark on it in Terraform."
sdk         = "framework"

resource_type "thing" {
  attribute "zone" {
    type           = list(bool)
    plan_modifiers = ["requires_replace"]
  }
}

apply {
  resource "thing" "main" { zone = [sensitive(true), true] }
}

apply {
  resource "thing" "main" {
    zone = [true]
    lifecycle { ignore_changes = [zone[0]] }
  }
}
