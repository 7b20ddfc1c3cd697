description = "A function rejects its second argument."
sdk         = "framework"

function "pick" {
  parameter "first" { type = string }
  parameter "second_one" {
    type  = string
    valid = value != "bad"
  }
  returns = string
  result  = first
}

plan {
  output "a" { value = provider::crosstest::pick("a", "bad") }
}
