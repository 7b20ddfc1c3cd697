description = "A refresh finds new elements in a sensitive map and a sensitive list."

resource_type "thing" {
  attribute "tags" {
    type      = map(string)
    sensitive = true
  }
  attribute "items" {
    type      = list(string)
    sensitive = true
  }
}

apply {
  resource "thing" "main" {
    tags  = { a = "tag-one" }
    items = ["item-one"]
  }
}

drift "thing.main" { state = { tags = { a = "tag-one", b = "tag-two" }, items = ["item-one", "item-two"] } }

refresh {}

plan {
  resource "thing" "main" {
    tags  = { a = "tag-one" }
    items = ["item-one"]
  }
}
