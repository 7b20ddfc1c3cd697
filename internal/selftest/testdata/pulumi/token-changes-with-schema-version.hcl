description = "An unchanged resource keeps its old state although an upgrade changes its token."

resource_type "thing" {
  attribute "note" { type = string }
}

bridge {
  resource "thing" { token = "Former" }
}

apply {
  resource "thing" "main" {}
}

upgrade {
  resource_type "thing" {
    version = 1
    attribute "note" { type = string }
    upgrader "0" { state = old }
  }

  bridge {
    resource "thing" { token = "Current" }
  }
}

apply {
  resource "thing" "main" {}
}
