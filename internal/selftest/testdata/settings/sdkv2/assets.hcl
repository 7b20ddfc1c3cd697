resource_type "lambda" {
  attribute "source" { type = string }
  attribute "code" { type = string }
}

bridge {
  resource "lambda" {
    field "source" { asset = "file" } # setting
    field "code" { asset = "archive" }
  }
}

apply {
  resource "lambda" "first" {
    source = "one"
    code   = "print(1)"
  }

  resource "lambda" "second" { source = lambda.first.id }

  output "paths" { value = [lambda.first.source, lambda.first.code] }
}

refresh {}

apply {
  resource "lambda" "first" {
    source = "two"
    code   = "print(1)"
  }
}

destroy {}
