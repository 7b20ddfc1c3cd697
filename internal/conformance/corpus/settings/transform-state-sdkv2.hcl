description = "TransformOutputs and TransformFromState apply in each operation."

resource_type "thing" {
  attribute "name" { type = string }
  attribute "label" {
    type     = string
    computed = true
  }
}

bridge {
  resource "thing" {
    field "label" {
      transform_outputs    = upper(value)
      transform_from_state = lower(value)
    }
  }
}

apply {
  resource "thing" "main" { name = "a" }
}

apply {
  resource "thing" "main" { name = "b" }
}

refresh {}

destroy {}
