resource_type "disk" {
  attribute "size" { type = number }
  attribute "link" {
    type     = string
    computed = true
  }
}

bridge {
  resource "disk" {
    field "link" {
      transform_outputs = upper(value) # setting
    }
  }
}

apply {
  resource "disk" "main" { size = 1 }
}

refresh {}

apply {
  resource "disk" "main" { size = 1 }
}

apply {
  resource "disk" "main" { size = 2 }
}
