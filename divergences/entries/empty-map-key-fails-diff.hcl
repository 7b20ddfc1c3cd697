description = "A change under an empty map key fails, because the detailed diff has a path that the engine cannot parse, or is shown at another path."
sdk         = "framework"

known "empty-map-key-fails-diff" {
  cause    = "engine"
  severity = "high"
  source   = "pulumi/pkg/engine/detailedDiff.go:163"

  match "error" {
    when = (
      terraform.failed != "plan" && strcontains(pulumi.error, "expected property path to end with a name or index")
    )
  }
}

resource_type "thing" {
  attribute "tags" { type = map(string) }
}

bridge { accurate_previews = true }

apply {
  resource "thing" "main" {
    tags = { "" = "a" }
  }
}

apply {
  resource "thing" "main" {
    tags = { "" = "b" }
  }
}
