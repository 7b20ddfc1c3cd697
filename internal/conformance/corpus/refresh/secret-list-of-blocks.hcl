description = "A refresh keeps computed attributes out of the inputs of a secret list of blocks, and keeps its default markers."

resource_type "thing" {
  block "login" {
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
    login { user = sensitive("user-one") }
    lifecycle { pulumi_inputs = { logins = sensitive([{ user = "user-one" }]) } }
  }
}

refresh {}

drift "thing.main" { state = { login = [{ user = "user-two", mode = "basic", uid = "u" }] } }

refresh {}

plan {
  resource "thing" "main" {
    login { user = sensitive("user-one") }
    lifecycle { pulumi_inputs = { logins = sensitive([{ user = "user-one" }]) } }
  }
}
