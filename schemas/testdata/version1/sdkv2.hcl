description = "Uses every SDKv2 setting and every step of format version 1."
sdk = "sdkv2"
known "sample" {
  link = "https://example.com/1"
  match "state" { when = true }
}
provider_schema {
  attribute "region" { type = string }
  fail "configure" { when = self.region == "x" }
  warn "configure" { message = "configured" }
}
resource_type "shop_shelf" {
  from = "../schema.json" # not printed
}
resource_type "disk" {
  id = self.name
  version = 1
  timeouts = { create = "10m" }
  attribute "name" {
    type = string
    required = true
    force_new = true
    normalize = lower(value)
    valid = value != ""
    state_func = lower(value)
    suppress_diff = lower(old) == lower(new)
  }
  attribute "size" {
    type = number
    integer = true
    default = 1
    deprecated = "Use etag."
    conflicts_with = ["etag"]
  }
  attribute "etag" {
    type = string
    optional = true
    computed = true
    sensitive = true
    value = provider.region
  }
  attribute "token" {
    type = string
    write_only = true
  }
  block "rule" {
    nesting = "set"
    as_attribute = true
    min_items = 1
    max_items = 3
    hash = self.host
    attribute "host" { type = string }
  }
  upgrader "0" { state = old }
  importer { state = { name = id } }
  plan_rule {
    when = new.size > 9
    set = { etag = "a" }
    unknown = ["etag"]
    keep = ["etag"]
    force_new = ["size"]
    error = "too large"
  }
  fail "update" {
    when = self.size == 2
    message = "failed"
    keep = true
  }
  fail "delete" { panic = true }
  warn "read" { message = "read" }
}
data_source "zone" {
  attribute "name" { type = string }
}
bridge {
  resource "disk" {
    delete_before_replace = true
    field "name" {
      name = "diskName"
      auto_name = true
    }
    field "rule" { max_items_one = false }
  }
}
schedule {
  seed = 7
  dependents_first = true
}
existing "disk" "d-1" { state = { name = "a" } }
get "disk" "seen" {
  id = "d-1"
  state = { name = "a" }
}
import "disk" "old" { id = "d-1" }
apply {
  provider "crosstest" {
    alias = "west"
    region = "west"
    lifecycle { pulumi_inputs = { region = "west" } }
  }
  variable "hosts" {
    type = list(string)
    default = ["a"]
    sensitive = true
    description = "The hosts." # not printed
  }
  locals { name = "a" }
  data "zone" "main" { name = local.name }
  resource "disk" "main" {
    provider = crosstest.west
    depends_on = [data.zone.main]
    name = local.name
    dynamic "rule" {
      for_each = var.hosts
      iterator = host
      content { host = host.value }
    }
    lifecycle {
      create_before_destroy = true
      ignore_changes = [size]
      pulumi_inputs = { diskName = "a" }
    }
  }
  module "m" {
    depends_on = [disk.main]
    name = "b"
    variable "name" {}
    resource "disk" "inner" { name = var.name }
  }
  output "id" {
    value = disk.main.id
    sensitive = true
    description = "The id." # not printed
  }
  import {
    to = module.m.disk.inner
    id = "d-2"
  }
  moved {
    from = disk.old
    to = disk.main
  }
}
drift "disk.main" { state = { size = 3 } }
drift "module.m.disk.inner" { gone = true }
refresh {}
upgrade {
  data_source "zone" {}
}
plan {}
destroy {}
