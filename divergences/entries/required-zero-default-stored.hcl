description = "A required SDKv2 attribute whose DefaultFunc yields a zero value is planned and stored as that value, where Terraform has null."

known "required-zero-default-stored" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:741"

  match "value" {
    when = sdk == "sdkv2" && field.required && field.has_default && terraform.kind == "null" && pulumi.zero && pulumi.value == field.default
  }
}

resource_type "thing" {
  attribute "host" {
    type        = string
    required    = true
    default     = ""
    default_env = ""
  }
}

apply {
  resource "thing" "main" {}
}
