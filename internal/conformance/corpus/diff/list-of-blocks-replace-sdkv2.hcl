description = "A list of blocks gains, loses, reorders and edits elements, and forces replacement."

resource_type "thing" {
  attribute "note" { type = string }
  block "rule" {
    nesting = "list"
    attribute "host" {
      type      = string
      force_new = true
    }
    attribute "ports" { type = list(number) }
  }
}

apply {
  resource "thing" "main" {
    rule {
      host  = "b"
      ports = [1]
    }
    rule { host = "d" }
  }
}

plan {
  resource "thing" "main" {
    rule { host = "a" }
    rule {
      host  = "b"
      ports = [1]
    }
    rule { host = "d" }
  }
}

plan {
  resource "thing" "main" {
    rule { host = "d" }
  }
}

plan {
  resource "thing" "main" {
    rule { host = "d" }
    rule {
      host  = "b"
      ports = [1]
    }
  }
}

plan {
  resource "thing" "main" {
    rule {
      host  = "b"
      ports = [1, 2]
    }
    rule { host = "d" }
  }
}

plan {
  resource "thing" "main" {
    rule {
      host  = "b"
      ports = [1]
    }
    rule { host = "e" }
  }
}

plan {
  resource "thing" "main" {}
}
