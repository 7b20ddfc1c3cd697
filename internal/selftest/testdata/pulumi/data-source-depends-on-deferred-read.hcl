description = "A data source that only depends_on a deferred one is read during the plan."
sdk         = "framework"

resource_type "node" {}

data_source "lookup" {
  attribute "owner" { type = string }
}

apply {
  resource "node" "n1" {}

  data "lookup" "n2" { owner = node.n1.id }

  data "lookup" "n3" { depends_on = [data.lookup.n2] }
}
