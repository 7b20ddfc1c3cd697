resource_type "thing" {
  block "key_name" {
    nesting = "set"
    hash    = jsonencode(try(self.action, null))
    attribute "action" { type = string }
  }
}

apply {
  resource "thing" "main" {
    key_name {}
  }
}

apply {
  resource "thing" "main" {
    lifecycle { ignore_changes = [key_name] }
  }
}
