description = "An update leaves an ignored attribute unchanged."

resource_type "thing" {
  attribute "note" { type = string }
}

apply {
  resource "thing" "main" {}
}

drift "thing.main" {
  state = { note = "drifted" }
}

refresh {}

apply {
  resource "thing" "main" {
    lifecycle { ignore_changes = [note] }
  }
}
