sdk = "framework"

resource_type "thing" {
  block "port_80" {
    block "value" {
      nesting = "set"
      attribute "item" {
        type     = string
        optional = true
        computed = true
        value    = "1"
      }
    }
  }
}

apply {
  resource "thing" "main" {
    port_80 {
      value { item = "1" }
      value {}
    }
  }
}
