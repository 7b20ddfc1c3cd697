description = "Secret scalars, maps and elements stay secret in the inputs after a refresh with drift."

resource_type "thing" {
  attribute "name" { type = string }
  attribute "tags" { type = map(string) }
  attribute "items" { type = list(string) }
}

apply {
  resource "thing" "main" {
    name  = sensitive("name-one")
    tags  = sensitive({ a = "tag-one" })
    items = [sensitive("item-one"), "plain"]
  }
}

drift "thing.main" { state = { name = "name-two", tags = { a = "tag-one", b = "tag-two" }, items = ["item-two"] } }

refresh {}

plan {
  resource "thing" "main" {
    name  = sensitive("name-one")
    tags  = sensitive({ a = "tag-one" })
    items = [sensitive("item-one"), "plain"]
  }
}
