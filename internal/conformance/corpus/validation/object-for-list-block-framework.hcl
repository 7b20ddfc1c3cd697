description = "A resource has one object where its schema has a list of blocks."
sdk         = "framework"

resource_type "thing" {
  block "rule" {
    attribute "host" { type = string }
  }
}

apply {
  resource "thing" "main" {
    rule { host = "a" }
    lifecycle { pulumi_inputs = { rules = { host = "a" } } }
  }
}
