description = "The delete fails, with a message that names an attribute."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "host_name" {
    type     = string
    computed = true
  }
  fail "delete" { message = "host_name is not reachable" }
}

apply {
  resource "thing" "main" { name = "a" }
}

destroy {}
