description = "A failed create is reported as an error, without a panic."

resource_type "thing" {
  attribute "name" { type = string }
  fail "create" { message = "quota exceeded" }
}

apply {
  resource "thing" "main" { name = "a" }
}
