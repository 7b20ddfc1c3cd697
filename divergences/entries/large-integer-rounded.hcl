description = "An integer beyond 2^53 is rounded, because every Pulumi number is a float. The largest then overflow."
sdk         = "framework"

known "large-integer-rounded" {
  cause       = "design"
  severity    = "high"
  source      = "pulumi-terraform-bridge/pkg/convert/number.go:76"
  lossy_input = true

  match "error" {
    when = (
      terraform.failed != "plan" &&
      can(regex("9223372036854775808|9223372036854776000|9\\.2233720\\d+e\\+18", pulumi.error))
    )
  }
  match "value" { when = contains(losses, "rounding") && can(regex("\\d{16}", terraform.text)) }
}

resource_type "thing" {
  attribute "size" {
    type    = number
    integer = true
  }
}

apply {
  resource "thing" "main" { size = 9007199254740993 }
}
