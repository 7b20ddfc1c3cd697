description = "Pulumi inputs have an empty string for a number and a boolean."

resource_type "thing" {
  attribute "size" { type = number }
  attribute "enabled" { type = bool }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { size = "" } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { enabled = "" } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { size = "many" } }
  }
}
