description = "A JSON-encoded provider input holds a secret of the wrong type."

pulumi { explicit_provider = true }

provider_schema {
  attribute "user" { type = string }
  attribute "items" { type = list(string) }
  block "rule" {
    attribute "host" { type = string }
  }
}

resource_type "thing" {}

plan {
  provider "crosstest" {
    lifecycle { pulumi_inputs = { items = "{\"4dabf18193072939515e22adb298388d\":\"1b47061264138c4ac30d75fd1eb44270\",\"value\":\"hidden-value\"}" } }
  }
  resource "thing" "main" {}
}

plan {
  provider "crosstest" {
    lifecycle { pulumi_inputs = { items = "[{\"4dabf18193072939515e22adb298388d\":\"1b47061264138c4ac30d75fd1eb44270\",\"value\":[\"hidden-value\"]}]" } }
  }
  resource "thing" "main" {}
}

plan {
  provider "crosstest" {
    lifecycle { pulumi_inputs = { rules = "{\"4dabf18193072939515e22adb298388d\":\"1b47061264138c4ac30d75fd1eb44270\",\"value\":[{\"host\":{\"a\":\"hidden-value\"}}]}" } }
  }
  resource "thing" "main" {}
}
