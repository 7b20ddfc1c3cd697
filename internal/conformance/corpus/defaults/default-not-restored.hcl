description = "A value that is removed returns to its default."

resource_type "lamp" {
  attribute "colour" {
    type    = string
    default = "red"
  }
}

apply {
  resource "lamp" "main" { colour = "blue" }
}

apply {
  resource "lamp" "main" {}
}
