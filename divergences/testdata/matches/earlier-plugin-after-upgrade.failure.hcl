resource_type "memo" {
  attribute "note" { type = string }
}

apply {
  resource "memo" "main" { note = "a" }
}

upgrade {
  resource_type "memo" {
    attribute "note" { type = string }
    fail "delete" { message = "it is protected" }
  }
}

destroy {}
