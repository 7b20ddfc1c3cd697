# known: secret-override-not-marked
resource_type "user" {
  attribute "token" {
    type     = string
    computed = true
    value    = "token-12345678"
  }
  attribute "login" {
    type      = string
    sensitive = true
  }
}

bridge {
  resource "user" {
    field "token" { secret = true } # setting
    field "login" { secret = false }
  }
}

apply {
  resource "user" "main" { login = "login-12345678" }
}
