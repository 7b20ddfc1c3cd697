description = "An omitted Framework attribute is auto-named."
sdk         = "framework"

resource_type "thing" {
  attribute "name" { type = string }
}

bridge {
  resource "thing" {
    field "name" { auto_name = true }
  }
}

apply {
  resource "thing" "main" {}
}
