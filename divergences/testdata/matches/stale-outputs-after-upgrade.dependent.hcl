resource_type "thing" {
  attribute "zone" {
    type     = string
    computed = true
    value    = "old"
  }
}

resource_type "reader" {
  attribute "label" { type = string }
}

apply {
  resource "thing" "main" {}
}

upgrade {
  bridge { auto_aliasing = false }

  resource_type "thing" {
    version = 1
    attribute "zone" {
      type     = string
      computed = true
    }
    upgrader "0" { state = { zone = "new" } }
  }
}

apply {
  resource "thing" "main" {}

  resource "reader" "main" { label = thing.main.zone }
}
