data_source "zone" {
  attribute "state" { type = string }
}

bridge {
  data_source "zone" {
    field "state" {
      default { value = "available" } # setting
    }
  }
}

apply {
  data "zone" "main" {}
}
