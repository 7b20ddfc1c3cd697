resource_type "thing" {
  block "size" {
    attribute "port_80" { type = string }
    attribute "rule" { type = map(string) }
  }
  attribute "type" { type = string }
}

apply {
  resource "thing" "main" {
    size { port_80 = "a" }
  }
}

apply {
  resource "thing" "main" {
    type = "a"
    lifecycle { ignore_changes = [size] }
  }
}
