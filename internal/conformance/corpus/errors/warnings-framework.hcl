description = "The provider warns in each operation."
sdk         = "framework"

provider_schema {
  warn "configure" { message = "configure warns" }
}

resource_type "thing" {
  attribute "name" { type = string }
  warn "create" { message = "create warns" }
  warn "read" { message = "read warns" }
  warn "update" { message = "update warns" }
  warn "delete" { message = "delete warns" }
}

apply {
  resource "thing" "main" { name = "a" }
}

apply {
  resource "thing" "main" { name = "b" }
}

refresh {}

destroy {}
