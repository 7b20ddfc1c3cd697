description = "A data source argument has a default from the bridge."
sdk         = "framework"

data_source "thing" {
  attribute "name" { type = string }
}

bridge {
  data_source "thing" {
    field "name" {
      default { value = "a" }
    }
  }
}

apply {
  data "thing" "main" {}
}
