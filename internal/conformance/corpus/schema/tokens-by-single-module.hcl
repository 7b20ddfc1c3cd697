description = "The single module strategy names resources and data sources, inside and outside a module."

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

bridge { tokens = "single_module" }

apply {
  resource "cloud_storage_bucket" "main" {}
  data "cloud_storage_bucket" "main" {}
}
