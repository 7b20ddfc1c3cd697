description = "A refresh returns a set in another order than its inputs, whose elements have different defaults applied."

resource_type "thing" {
  block "env" {
    nesting = "set"
    attribute "name" { type = string }
    attribute "value" {
      type    = string
      default = "plain"
    }
    attribute "source" { type = string }
  }
}

apply {
  resource "thing" "main" {
    env {
      name   = "z"
      source = "vault"
    }
    env {
      name  = "a"
      value = "given"
    }
    env { name = "m" }
  }
}

drift "thing.main" { state = { env = [{ name = "a", value = "drifted" }, { name = "m", value = "plain" }, { name = "z", value = "plain", source = "vault" }] } }

refresh {}

apply {
  resource "thing" "main" {
    env {
      name   = "z"
      source = "vault"
    }
    env {
      name  = "a"
      value = "given"
    }
    env { name = "m" }
  }
}
