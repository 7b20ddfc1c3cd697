description = "A get is given partial state, and another finds nothing."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
  attribute "uid" {
    type     = string
    computed = true
  }
}

existing "thing" "t-1" { state = { name = "a", uid = "u" } }

get "thing" "found" {
  id    = "t-1"
  state = { name = "a" }
}

get "thing" "missing" { id = "t-2" }
