sdk = "framework"

resource_type "thing" {
  attribute "zone" {
    type      = string
    force_new = true
  }
  fail "create" {
    when = self.zone == "b"
    keep = true
  }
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
