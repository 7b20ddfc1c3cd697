# known: null-data-source-reworded
data_source "zone" {
  no_result = true # setting
  attribute "name" { type = string }
}

apply {
  data "zone" "main" { name = "a" }
}
