description = "The update takes effect and then fails, with a message that names an attribute."

resource_type "thing" {
  attribute "name" { type = string }
  attribute "host_name" {
    type     = string
    computed = true
  }
  fail "update" {
    message = "host_name is not reachable"
    keep    = true
  }
}

apply {
  resource "thing" "main" { name = "a" }
}

apply {
  resource "thing" "main" { name = "b" }
}

plan {
  resource "thing" "main" { name = "b" }
}
