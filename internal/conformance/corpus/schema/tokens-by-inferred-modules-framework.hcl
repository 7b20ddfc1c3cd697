description = "The inferred modules strategy names resources and data sources, inside and outside a module."
sdk         = "framework"

resource_type "cloud_storage_bucket" {}

resource_type "cloud_storage_object" {}

resource_type "cloud_storage_acl" {}

resource_type "cloud_storage_policy" {}

resource_type "cloud_storage_lock" {}

resource_type "cloud_network_route" {}

resource_type "cloud_zone" {}

data_source "cloud_storage_bucket" {}

data_source "cloud_network_route" {}

data_source "cloud_zone" {}

data_source "cloud_region" {}

bridge { tokens = "inferred_modules" }

apply {
  resource "cloud_storage_bucket" "main" {}
  data "cloud_storage_bucket" "main" {}
}
