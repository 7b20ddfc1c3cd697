description = "A release renames the type token, and keeps the old one as an alias."

resource_type "thing" {
  attribute "name" { type = string }
}

bridge {
  resource "thing" { token = "Old" }
}

apply {
  resource "thing" "main" { name = "a" }
}

upgrade {
  bridge {
    resource "thing" {
      token   = "New"
      aliases = ["Old"]
    }
  }
}

apply {
  resource "thing" "main" { name = "a" }
}
