description = "A default is not applied to an attribute that conflicts with one that is set."

resource_type "thing" {
  attribute "key" {
    type           = string
    default        = "k"
    conflicts_with = ["token"]
  }
  attribute "token" {
    type           = string
    conflicts_with = ["key"]
  }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" { token = "t" }
}

apply {
  resource "thing" "main" {}
}
