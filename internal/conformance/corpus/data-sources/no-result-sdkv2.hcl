description = "A data source returns neither an object nor an error."

data_source "thing" {
  attribute "name" { type = string }
  no_result = true
}

plan {
  data "thing" "main" { name = "a" }
}
