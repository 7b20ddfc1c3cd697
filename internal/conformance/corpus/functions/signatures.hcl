description = "Functions take variadic, null and object arguments, and return objects and lists."
sdk         = "framework"

function "join_all" {
  parameter "separator" {
    type       = string
    allow_null = true
  }
  parameter "parts" {
    type     = string
    variadic = true
  }
  returns = string
  result  = join(coalesce(separator, "-"), parts)
}

function "echo_record" {
  parameter "my_record" { type = object({ host_name = string }) }
  returns = object({ host_name = string })
  result  = my_record
}

function "echo_list" {
  parameter "items" { type = list(number) }
  returns = list(number)
  result  = items
}

apply {
  output "a" { value = provider::crosstest::join_all(null, "a", "b") }
  output "b" { value = provider::crosstest::join_all(",") }
  output "c" { value = provider::crosstest::echo_record({ host_name = "h" }) }
  output "d" { value = provider::crosstest::echo_list([1, 2.5]) }
}
