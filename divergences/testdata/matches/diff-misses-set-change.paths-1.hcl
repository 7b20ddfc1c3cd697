resource_type "thing" {
  block "action" {
    nesting = "set"
    block "settings" { nesting = "set" }
  }
}

apply {
  resource "thing" "main" {
    action {}
  }
}

apply {
  resource "thing" "main" {
    action {
      settings {}
    }
  }
}
