resource_type "shop_store_disk" {}
resource_type "shop_store_tape" {}
data_source "shop_zone" {}

bridge { tokens = "known_modules" }

apply {
  resource "shop_store_disk" "main" {}

  data "shop_zone" "main" {}
}

upgrade {
  bridge {
    tokens        = "known_modules" # setting
    auto_aliasing = false
  }
}

apply {
  resource "shop_store_disk" "main" {}
}

upgrade {
  bridge { tokens = "inferred_modules" }
}

apply {
  resource "shop_store_disk" "main" {}
}

upgrade {
  bridge { tokens = "single_module" }
}

apply {
  resource "shop_store_disk" "main" {}
}
