description = "The create takes effect and then fails, with a message that names an attribute."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "host_name" {
    type     = string
    computed = true
  }
  fail "create" {
    message = "host_name is not reachable"
    keep    = true
  }
}

apply {
  resource "thing" "main" { name = "a" }
}

destroy {}
