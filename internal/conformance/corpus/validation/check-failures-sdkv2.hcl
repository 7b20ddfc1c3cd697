description = "Required, validated, conflicting and deprecated attributes fail or warn, with their Pulumi paths."

resource_type "thing" {
  attribute "full_name" {
    type     = string
    required = true
  }
  attribute "key_id" {
    type           = string
    conflicts_with = ["token"]
  }
  attribute "token" { type = string }
  attribute "old_name" {
    type       = string
    deprecated = "use full_name"
  }
  block "rule" {
    max_items = 2
    attribute "host_name" {
      type     = string
      required = true
      valid    = value != "bad"
    }
  }
}

plan {
  resource "thing" "main" {}
}

plan {
  resource "thing" "main" {
    full_name = "a"
    key_id    = "k"
    token     = "t"
  }
}

plan {
  resource "thing" "main" {
    full_name = "a"
    old_name  = "o"
  }
}

plan {
  resource "thing" "main" {
    full_name = "a"
    rule { host_name = "a" }
    rule { host_name = "bad" }
  }
}

plan {
  resource "thing" "main" {
    full_name = "a"
    rule {}
  }
}

plan {
  resource "thing" "main" {
    full_name = "a"
    rule { host_name = "a" }
    rule { host_name = "a" }
    rule { host_name = "a" }
  }
}
