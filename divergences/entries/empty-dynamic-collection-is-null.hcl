description = "An empty collection that a provider returns for a dynamic attribute comes back to it as null."
sdk         = "framework"

known "empty-dynamic-collection-is-null" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/convert/dynamic.go:106"

  match "inputs" {
    when = (
      field.dynamic && part == "state" && contains(["[]", "{}"], terraform.text) && pulumi.kind == "null"
    )
  }
}

resource_type "thing" {
  attribute "size" {
    type     = any
    computed = true
    value    = []
  }
}

apply {
  resource "thing" "main" {}
}

apply {
  resource "thing" "renamed" {}

  moved {
    from = thing.main
    to   = thing.renamed
  }
}
