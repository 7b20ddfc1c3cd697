description = "Pulumi's display takes new values from the inputs, so it shows a computed or default value as deleted."

known "unset-value-displayed-as-deleted" {
  link     = "https://github.com/pulumi/pulumi/issues/26087"
  cause    = "engine"
  severity = "medium"
  source   = "pulumi/pkg/engine/detailedDiff.go:198"

  match "diff" {
    when = (
      part == "displayed" && step != "refresh" && pulumi.value.kind == "delete" && terraform.value.kind != "delete" &&
      (pulumi.value.new == null || try(length(pulumi.value.new), 1) == 0) &&
      anytrue([for f in fields : f.computed || f.has_default])
    )
  }
}

resource_type "thing" {
  attribute "labels" { type = map(string) }
  attribute "all_labels" {
    type     = map(string)
    optional = true
    computed = true
  }
  plan_rule {
    set = { all_labels = merge({ team = "red" }, new.labels) }
  }
}

apply {
  resource "thing" "main" { labels = { app = "a" } }
}

plan {
  resource "thing" "main" { labels = { app = "b" } }
}
