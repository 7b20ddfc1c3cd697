description = "A refresh displays only the drift that the next update would undo, so it hides an ignored or suppressed change."

known "refresh-hides-harmless-drift" {
  cause    = "design"
  severity = "low"
  source   = "pulumi/pkg/resource/deploy/step.go:1861"

  match "diff" {
    when = (
      part == "displayed" && step == "refresh" && pulumi.value.kind == "none" && (resource.ignores_path ||
      anytrue([for f in fields : f.suppress_diff]) || !in_set && pulumi.value.input == pulumi.value.new)
    )
  }
}

resource_type "thing" {
  attribute "name" { type = string }
}

apply {
  resource "thing" "main" {
    name = "a"
    lifecycle { ignore_changes = [name] }
  }
}

drift "thing.main" {
  state = { name = "b" }
}

refresh {}
