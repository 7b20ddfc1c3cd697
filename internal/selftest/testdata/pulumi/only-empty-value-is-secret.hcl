description = "Terraform marks a whole set for an empty secret inside it, which discloses nothing."

resource_type "thing" {
  block "port_80" {
    nesting   = "set"
    max_items = 1
    block "x" { as_attribute = true }
  }
}

apply {
  resource "thing" "main" {
    port_80 { x = sensitive([]) }
  }
}
