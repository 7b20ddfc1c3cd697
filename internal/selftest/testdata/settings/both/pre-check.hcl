provider_schema {
  attribute "team" { type = string }
}

resource_type "disk" {
  attribute "tags" { type = map(string) }
}

bridge {
  resource "disk" {
    pre_check = { tags = merge({ team = provider.team }, self.tags) } # setting
  }
}

apply {
  provider "crosstest" { team = "x" }

  resource "disk" "first" { tags = { a = "b" } }

  resource "disk" "second" { tags = { a = disk.first.id } }
}

apply {
  provider "crosstest" { team = "y" }

  resource "disk" "first" { tags = { a = "b" } }
}
