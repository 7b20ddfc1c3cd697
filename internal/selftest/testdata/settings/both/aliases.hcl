resource_type "disk" {
  attribute "size" { type = number }
}

apply {
  resource "disk" "main" { size = 1 }
}

upgrade {
  bridge {
    auto_aliasing = false
    resource "disk" {
      token   = "Volume"
      aliases = ["Disk"] # setting
    }
  }
}

apply {
  resource "disk" "main" { size = 2 }
}
