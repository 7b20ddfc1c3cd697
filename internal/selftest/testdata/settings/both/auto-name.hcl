resource_type "bucket" {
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
  resource "bucket" {
    field "name" {
      auto_name = true
      naming {
        random_length  = 7 # setting
        separator      = "-"
        max_length     = 40
        charset        = "abc123"
        transform      = replace(value, ".", "-")
        post_transform = "${value}.fifo"
      }
    }
  }
}

apply {
  resource "bucket" "main" { zone = "a" }
}

refresh {}

apply {
  resource "bucket" "main" {
    zone = "a"
    note = "An update keeps the name."
  }
}

apply {
  resource "bucket" "main" { zone = "b" }

  resource "bucket" "logs" {
    count = 2
    note  = bucket.main.name
  }
}
