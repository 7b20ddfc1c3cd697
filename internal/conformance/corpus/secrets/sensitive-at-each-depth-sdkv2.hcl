description = "Sensitive attributes in blocks of each nesting stay secret through updates and a refresh."

resource_type "thing" {
  attribute "token" {
    type      = string
    sensitive = true
    computed  = true
    value     = "token-zero"
  }
  block "login" {
    attribute "key" {
      type      = string
      sensitive = true
    }
  }
  block "peer" {
    nesting = "set"
    attribute "key" {
      type      = string
      sensitive = true
    }
  }
}

apply {
  resource "thing" "main" {
    login { key = "login-one" }
    peer { key = "peer-one" }
  }
}

apply {
  resource "thing" "main" {
    login { key = "login-two" }
    peer { key = "peer-two" }
  }
}

refresh {}
