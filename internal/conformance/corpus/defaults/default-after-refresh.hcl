description = "A value that is removed after a refresh returns to its default."

resource_type "lamp" {
  attribute "colour" {
    type    = string
    default = "red"
  }
}

apply {
  resource "lamp" "main" { colour = "blue" }
}

refresh {}

apply {
  resource "lamp" "main" {}
}
