description = "A provider block that nothing uses is not configured."
sdk         = "framework"

provider_schema {
  warn "configure" { message = "no region is set" }
}

resource_type "thing" {}

apply {
  provider "crosstest" {}
}
