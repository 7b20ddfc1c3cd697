description = "ComputeID derives the ID from the state."
sdk         = "framework"

resource_type "thing" {
  attribute "name" {
    type      = string
    required  = true
    force_new = true
  }
}

bridge {
  resource "thing" { compute_id = "id-${self.name}" }
}

apply {
  resource "thing" "main" { name = "a" }
}

refresh {}

apply {
  resource "thing" "main" { name = "b" }
}
