description = "Elements of a set have computed attributes, which the inputs lack, when one is added or edited."

resource_type "thing" {
  block "rule" {
    nesting = "set"
    attribute "host" { type = string }
    attribute "zone" {
      type     = string
      optional = true
      computed = true
    }
    attribute "uid" {
      type     = string
      computed = true
    }
  }
}

apply {
  resource "thing" "main" {
    rule { host = "b" }
    rule {
      host = "d"
      zone = "z"
    }
  }
}

plan {
  resource "thing" "main" {
    rule { host = "b" }
    rule {
      host = "d"
      zone = "z"
    }
  }
}

plan {
  resource "thing" "main" {
    rule { host = "a" }
    rule { host = "b" }
    rule {
      host = "d"
      zone = "z"
    }
  }
}

apply {
  resource "thing" "main" {
    rule { host = "b" }
    rule {
      host = "d"
      zone = "y"
    }
  }
}
