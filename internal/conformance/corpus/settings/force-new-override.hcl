description = "ForceNew in the bridge replaces a resource that the provider would update."

resource_type "thing" {
  attribute "zone" { type = string }
  block "rule" {
    attribute "host" { type = string }
  }
}

bridge {
  resource "thing" {
    field "zone" { force_new = true }
  }
}

apply {
  resource "thing" "main" {
    zone = "a"
    rule { host = "a" }
  }
}

plan {
  resource "thing" "main" {
    zone = "b"
    rule { host = "a" }
  }
}
