description = "A refresh keeps computed attributes out of the inputs of a sensitive set of blocks, and keeps its default markers."

resource_type "thing" {
  block "login" {
    sensitive = true
    nesting   = "set"
    attribute "user" { type = string }
    attribute "mode" {
      type    = string
      default = "basic"
    }
    attribute "uid" {
      type     = string
      computed = true
    }
  }
}

apply {
  resource "thing" "main" {
    login { user = "user-one" }
  }
}

refresh {}

drift "thing.main" { state = { login = [{ user = "user-two", mode = "basic", uid = "u" }] } }

refresh {}

plan {
  resource "thing" "main" {
    login { user = "user-one" }
  }
}
