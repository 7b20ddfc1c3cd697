description = "After a default changes, elements of a set move, and each is matched with its old inputs."

resource_type "thing" {
  block "env" {
    nesting = "set"
    attribute "name" { type = string }
    attribute "value" {
      type    = string
      default = "old"
    }
    attribute "source" { type = string }
  }
}

apply {
  resource "thing" "main" {
    env { name = "m" }
    env {
      name   = "s"
      value  = "given"
      source = "vault"
    }
  }
}

upgrade {
  resource_type "thing" {
    block "env" {
      nesting = "set"
      attribute "name" { type = string }
      attribute "value" {
        type    = string
        default = "new"
      }
      attribute "source" { type = string }
    }
  }
}

plan {
  resource "thing" "main" {
    env {
      name   = "s"
      value  = "given"
      source = "vault"
    }
    env { name = "m" }
  }
}

apply {
  resource "thing" "main" {
    env { name = "a" }
    env { name = "m" }
    env {
      name   = "s"
      source = "vault"
    }
  }
}
