description = "A set of blocks changes inside one element of a set."

resource_type "thing" {
  block "outer" {
    nesting = "set"
    attribute "name" { type = string }
    block "inner" {
      nesting = "set"
      attribute "name" { type = string }
    }
  }
}

apply {
  resource "thing" "main" {
    outer {
      name = "o"
      inner { name = "a" }
      inner { name = "b" }
    }
    outer { name = "p" }
  }
}

plan {
  resource "thing" "main" {
    outer {
      name = "o"
      inner { name = "b" }
      inner { name = "a" }
    }
    outer { name = "p" }
  }
}

plan {
  resource "thing" "main" {
    outer {
      name = "o"
      inner { name = "a" }
      inner { name = "c" }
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
