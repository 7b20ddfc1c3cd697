description = "The detailed diff marks the path of a set that forces replacement."

resource_type "thing" {
  block "tags" {
    nesting = "set"
    block "rule" {
      force_new = true
      max_items = 1
    }
  }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" {
    tags {
      rule {}
    }
    tags {}
  }
}
