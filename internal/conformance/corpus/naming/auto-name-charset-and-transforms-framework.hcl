description = "An auto-name with these options is created, kept by an update, and renewed by a replacement."
sdk         = "framework"

resource_type "thing" {
  attribute "name" {
    type      = string
    required  = true
    force_new = true
  }
  attribute "zone" {
    type      = string
    force_new = true
  }
  attribute "note" { type = string }
}

bridge {
  resource "thing" {
    field "name" {
      auto_name = true
      naming {
        random_length  = 4
        charset        = "xyz"
        transform      = upper(value)
        post_transform = "${value}.fifo"
      }
    }
  }
}

apply {
  resource "thing" "main" { zone = "a" }
}

apply {
  resource "thing" "main" {
    zone = "a"
    note = "n"
  }
}

apply {
  resource "thing" "main" {
    zone = "b"
    lifecycle { create_before_destroy = true }
  }
}
