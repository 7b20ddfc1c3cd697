resource_type "disk" {
  block "rule" {
    max_items = 1
    attribute "port" { type = number }
  }
}

apply {
  resource "disk" "main" {
    rule { port = 1 }
  }
}

upgrade {
  resource_type "disk" {
    block "rule" {
      attribute "port" { type = number }
    }
  }

  bridge {
    auto_aliasing = (
      true || # setting
      false
    )
    resource "disk" { token = "Volume" }
  }
}

apply {
  resource "disk" "main" {
    rule { port = 2 }
  }
}
