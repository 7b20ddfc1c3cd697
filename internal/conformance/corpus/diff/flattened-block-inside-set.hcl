description = "A block with max_items = 1 is added, edited and removed inside an element of a set."

resource_type "thing" {
  block "outer" {
    nesting = "set"
    attribute "name" { type = string }
    block "inner" {
      max_items = 1
      attribute "name" { type = string }
    }
  }
}

apply {
  resource "thing" "main" {
    outer { name = "o" }
    outer { name = "p" }
  }
}

apply {
  resource "thing" "main" {
    outer {
      name = "o"
      inner { name = "a" }
    }
    outer { name = "p" }
  }
}

plan {
  resource "thing" "main" {
    outer {
      name = "o"
      inner { name = "b" }
    }
    outer { name = "p" }
  }
}

apply {
  resource "thing" "main" {
    outer { name = "o" }
    outer { name = "p" }
  }
}
