description = "A data source lacks a required argument, fails a validator, and fails to read."

data_source "thing" {
  attribute "full_name" {
    type     = string
    required = true
    valid    = value != "bad"
  }
  fail "read" {
    when    = self.full_name == "missing"
    message = "not found"
  }
}

plan {
  data "thing" "main" {}
}

plan {
  data "thing" "main" { full_name = "bad" }
}

plan {
  data "thing" "main" { full_name = "missing" }
}

plan {
  data "thing" "main" { full_name = "a" }
}
