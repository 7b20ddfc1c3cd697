description = "A resource has an input that its schema lacks, at the top level and in a block."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  block "rule" {
    attribute "host" { type = string }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { nmae = "a" } }
  }
}

plan {
  resource "thing" "main" {
    rule { host = "a" }
    lifecycle { pulumi_inputs = { rules = [{ host = "a", hots = "b" }] } }
  }
}
