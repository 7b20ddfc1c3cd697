description = "An SDKv2 attribute that is left to its default has the default in the raw config, where Terraform has null."

known "default-in-raw-config" {
  cause    = "bridge"
  severity = "low"
  source   = "pulumi-terraform-bridge/pkg/tfbridge/schema.go:741"
  link     = "https://github.com/pulumi/pulumi-terraform-bridge/issues/2618"

  match "inputs" {
    when = (
      sdk == "sdkv2" && (part == "config" || part == "plan" && callback == "plan") &&
      (contains(losses, "default") && (terraform.kind == "null" || terraform.kind == "set") ||
      terraform.kind == "null" && contains(["list", "set", "map"], pulumi.kind) && try(length(field.default) + length(pulumi.value) == 0, false))
    )
  }
}

resource_type "lamp" {
  attribute "colour" {
    type    = string
    default = "red"
  }
}

apply {
  resource "lamp" "main" {}
}
