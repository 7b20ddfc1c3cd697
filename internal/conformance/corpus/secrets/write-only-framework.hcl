description = "A write-only value reaches create and update, and is never stored."
sdk         = "framework"

resource_type "thing" {
  attribute "password" {
    type       = string
    write_only = true
  }
  attribute "revision" { type = number }
  block "login" {
    attribute "token" {
      type       = string
      write_only = true
    }
    attribute "user" { type = string }
  }
}

apply {
  resource "thing" "main" {
    password = "password-one"
    revision = 1
    login {
      token = "token-one"
      user  = "u"
    }
  }
}

apply {
  resource "thing" "main" {
    password = "password-two"
    revision = 1
    login {
      token = "token-two"
      user  = "u"
    }
  }
}

apply {
  resource "thing" "main" {
    password = "password-three"
    revision = 2
    login {
      token = "token-three"
      user  = "u"
    }
  }
}

refresh {}
