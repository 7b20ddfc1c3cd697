resource_type "thing" { timeouts = { read = "10m" } }

apply {
  resource "thing" "main" {
    timeouts { read = "5m" }
  }
}

refresh {}
