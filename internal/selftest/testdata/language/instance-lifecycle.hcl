description = "Instances of count and for_each are created, moved, replaced, imported and deleted alike."

resource_type "memo" {
  attribute "note" {
    type      = string
    force_new = true
  }
  attribute "links" { type = list(string) }
}

data_source "zones" {
  attribute "region" { type = string }
  attribute "names" {
    type     = list(string)
    computed = true
    value    = ["${self.region}a", "${self.region}b"]
  }
}

apply {
  resource "memo" "single" { note = "a" }
  resource "memo" "old" { for_each = toset(["x", "y"]) }
}

existing "memo" "m-1" { state = { note = "é" } }

apply {
  data "zones" "by_region" {
    for_each = toset(["eu", "u$${s}"])
    region   = each.key
  }
  resource "memo" "single" {
    count = length(data.zones.by_region["eu"].names)
    note  = count.index == 0 ? "a" : data.zones.by_region["eu"].names[count.index]
  }
  resource "memo" "renamed" { for_each = toset(["x", "z"]) }
  moved {
    from = memo.old
    to   = memo.renamed
  }
  resource "memo" "odd" {
    for_each   = toset(["10.0.0.0/8", "10-0-0-0/8", "a::b \"$${c}\"", "é", ""])
    note       = each.value
    depends_on = [memo.renamed]
  }
  import {
    to = memo.odd["é"]
    id = "m-1"
  }
  resource "memo" "chained" {
    for_each = memo.renamed
    note     = each.value.id
    links    = memo.single[*].id
  }
  resource "memo" "none" { count = 0 }
  module "group" {
    for_each = { "a.b" = 1, c = 2 }
    size     = each.value
    parent   = memo.single[0].id
    variable "size" {}
    variable "parent" {}
    data "zones" "inner" { region = "ap" }
    resource "memo" "member" {
      count = var.size
      note  = "${var.parent}/${count.index}/${base64gzip(data.zones.inner.region)}"
    }
    output "ids" { value = memo.member[*].id }
  }
  resource "memo" "last" { note = try(memo.none[0].id, "none") }
  output "ids" { value = { for key, group in module.group : key => group.ids } }
}

drift "memo.odd[\"10.0.0.0/8\"]" { gone = true }

refresh {}

apply {
  resource "memo" "single" { note = "b" }
}

destroy {}
