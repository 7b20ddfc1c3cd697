description = "A default is not applied when another member of exactly_one_of is set."
sdk         = "framework"

resource_type "thing" {
  attribute "key" {
    type           = string
    exactly_one_of = ["key", "token"]
  }
  attribute "token" {
    type           = string
    exactly_one_of = ["key", "token"]
  }
}

bridge {
  resource "thing" {
    field "key" {
      default { value = "k" }
    }
  }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "main" { token = "t" }
}
