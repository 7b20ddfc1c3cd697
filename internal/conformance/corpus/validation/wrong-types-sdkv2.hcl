description = "Each kind of attribute is given a Pulumi input of the wrong type."

resource_type "thing" {
  attribute "name" { type = string }
  attribute "size" { type = number }
  attribute "enabled" { type = bool }
  attribute "items" { type = list(string) }
  attribute "tags" { type = map(string) }
  block "rule" {
    attribute "host" { type = string }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { name = ["wrong-value"] } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { size = { a = "wrong-value" } } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { enabled = "wrong-value" } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { items = "wrong-value" } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { tags = ["wrong-value"] } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { rules = ["wrong-value"] } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { rules = [{ host = { a = "wrong-value" } }] } }
  }
}
