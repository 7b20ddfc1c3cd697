description = "State of schema version 0 is upgraded by a refresh and a destroy, with EnableZeroDefaultSchemaVersion."

resource_type "thing" {
  attribute "name" { type = string }
}

bridge { zero_default_schema_version = true }

apply {
  resource "thing" "main" { name = "a" }
}

upgrade {
  resource_type "thing" {
    version = 1
    attribute "name" { type = string }
    upgrader "0" { state = { name = upper(old.name) } }
  }
}

refresh { run_program = true }

destroy { run_program = true }
