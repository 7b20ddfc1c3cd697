description = "Secret scalars, elements and collections change, and a value becomes secret without changing."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "items" { type = list(string) }
  attribute "hosts" { type = set(string) }
  attribute "tags" { type = map(string) }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" {
    name  = "name-one"
    items = [sensitive("item-one")]
    hosts = sensitive(["host-one"])
    tags  = { a = sensitive("tag-one") }
  }
}

apply {
  resource "thing" "main" {
    name  = sensitive("name-one")
    items = [sensitive("item-two"), "plain"]
    hosts = sensitive(["host-one", "host-two"])
    tags  = sensitive({ a = "tag-two" })
  }
}

plan {
  resource "thing" "main" {}
}
