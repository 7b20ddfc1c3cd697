description = "A resource with an explicit name is replaced, for which the bridge asks to delete first."

resource_type "thing" {
  attribute "name" {
    type      = string
    required  = true
    force_new = true
  }
  attribute "zone" {
    type      = string
    force_new = true
  }
}

bridge {
  resource "thing" {
    field "name" { auto_name = true }
  }
}

apply {
  resource "thing" "main" {
    name = "n"
    zone = "a"
  }
}

apply {
  resource "thing" "main" {
    name = "n"
    zone = "b"
  }
}

apply {
  resource "thing" "main" { zone = "b" }
}
