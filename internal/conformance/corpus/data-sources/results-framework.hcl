description = "A data source returns computed values of each type, with secret and unknown arguments."
sdk         = "framework"

data_source "thing" {
  attribute "name" { type = string }
  attribute "size" {
    type     = number
    computed = true
  }
  attribute "items" {
    type     = list(string)
    computed = true
  }
  attribute "tags" {
    type     = map(string)
    computed = true
  }
  block "rule" {
    attribute "host_name" { type = string }
    attribute "uid" {
      type     = string
      computed = true
    }
  }
}

resource_type "thing" {}

apply {
  data "thing" "main" {
    name = sensitive("name-one")
    rule { host_name = "h" }
  }
  output "items" { value = data.thing.main.items }
}

apply {
  resource "thing" "main" {}
  data "thing" "main" { name = thing.main.id }
  output "size" { value = data.thing.main.size }
}
