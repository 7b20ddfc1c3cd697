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
      transform_outputs    = "v1/${value}" # setting
      transform_from_state = trimprefix(value, "v1/")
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

destroy {}
