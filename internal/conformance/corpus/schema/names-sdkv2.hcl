description = "Pluralized, numbered and reserved names in the Pulumi schema."

resource_type "thing" {
  attribute "policy" { type = list(string) }
  attribute "address" { type = set(string) }
  attribute "addresses" { type = string }
  attribute "ipv6_cidr" { type = string }
  attribute "s3_2_key" { type = string }
  attribute "_private" { type = string }
  attribute "urn" { type = string }
  attribute "pulumi" { type = string }
  attribute "thing" { type = string }
  block "status" {
    attribute "id" { type = string }
  }
}

apply {
  resource "thing" "main" {
    policy    = ["a"]
    address   = ["b"]
    addresses = "c"
    ipv6_cidr = "d"
    s3_2_key  = "e"
    _private  = "f"
    urn       = "g"
    pulumi    = "h"
    thing     = "i"
    status { id = "j" }
  }
}
