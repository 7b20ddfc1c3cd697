description = "State that the earlier plugin refreshed stays old although the resource moves to the new provider."

resource_type "thing" {
  attribute "note" { type = string }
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
}

apply {
  refresh = true

  resource "thing" "main" {}
}
