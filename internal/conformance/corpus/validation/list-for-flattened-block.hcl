description = "A resource has a list of one object where its Pulumi schema has the object."

resource_type "thing" {
  block "rule" {
    max_items = 1
    attribute "host" { type = string }
  }
}

apply {
  resource "thing" "main" {
    rule { host = "a" }
    lifecycle { pulumi_inputs = { rule = [{ host = "a" }] } }
  }
}
