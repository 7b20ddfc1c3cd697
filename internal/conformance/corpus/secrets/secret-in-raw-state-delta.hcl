description = "The raw state delta holds no sensitive value as plaintext."
sdk         = "framework"

resource_type "thing" {
  attribute "credentials" {
    type      = any
    sensitive = true
  }
}

apply {
  resource "thing" "main" { credentials = { password = "hunter2" } }
}
