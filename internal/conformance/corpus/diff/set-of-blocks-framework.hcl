description = "A set of blocks gains, loses, reorders and edits elements."
sdk         = "framework"

resource_type "thing" {
  attribute "note" { type = string }
  block "rule" {
    nesting = "set"
    attribute "host" { type = string }
    attribute "ports" { type = list(number) }
  }
}

bridge { accurate_previews = true }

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
