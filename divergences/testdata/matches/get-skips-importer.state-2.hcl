sdk = "framework"

resource_type "thing" {
  attribute "type" { type = string }
}

existing "thing" "z1/old" { state = { type = "a" } }

get "thing" "found" {
  id    = "z1/old"
  state = { type = "a" }
}
