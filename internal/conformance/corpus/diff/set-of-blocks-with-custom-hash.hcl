description = "A custom hash function receives each element of a set of blocks as a map."

resource_type "thing" {
  block "rule" {
    nesting = "set"
    hash    = lower(self.host)
    attribute "host" { type = string }
    attribute "port" { type = number }
    attribute "tags" { type = map(string) }
  }
}

apply {
  resource "thing" "main" {
    rule {
      host = "b"
      port = 1
      tags = { a = "1" }
    }
    rule { host = "d" }
  }
}

plan {
  resource "thing" "main" {
    rule { host = "d" }
    rule {
      host = "b"
      port = 2
      tags = { a = "1" }
    }
  }
}

apply {
  resource "thing" "main" {
    rule { host = "a" }
    rule {
      host = "b"
      port = 1
      tags = { a = "2" }
    }
    rule { host = "d" }
  }
}
