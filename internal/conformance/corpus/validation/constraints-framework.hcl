description = "Failures of exactly_one_of, at_least_one_of and required_with name the Pulumi properties."
sdk         = "framework"

resource_type "thing" {
  attribute "key_id" {
    type           = string
    exactly_one_of = ["key_id", "key_name"]
  }
  attribute "key_name" {
    type           = string
    exactly_one_of = ["key_id", "key_name"]
  }
  attribute "user_name" {
    type          = string
    required_with = ["user_token"]
  }
  attribute "user_token" { type = string }
  attribute "zone_id" {
    type            = string
    at_least_one_of = ["zone_id", "zone_name"]
  }
  attribute "zone_name" { type = string }
}

plan {
  resource "thing" "main" { zone_id = "z" }
}

plan {
  resource "thing" "main" {
    zone_id  = "z"
    key_id   = "a"
    key_name = "b"
  }
}

plan {
  resource "thing" "main" {
    zone_id   = "z"
    key_id    = "a"
    user_name = "u"
  }
}

plan {
  resource "thing" "main" { key_id = "a" }
}
