description = "A secret Pulumi input has the wrong type."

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
    lifecycle { pulumi_inputs = { name = sensitive(["hidden-value"]) } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { items = sensitive("hidden-value") } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { enabled = sensitive("hidden-value") } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { rules = sensitive([{ host = { a = "hidden-value" } }]) } }
  }
}

plan {
  resource "thing" "main" {
    lifecycle { pulumi_inputs = { tags = { a = [sensitive("hidden-value")] } } }
  }
}
