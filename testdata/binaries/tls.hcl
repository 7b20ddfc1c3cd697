description = "A new key signs a certificate."

provider_binary "tls" {}

apply {
  resource "tls_private_key" "main" { algorithm = "ED25519" }
  resource "tls_self_signed_cert" "main" {
    private_key_pem       = tls_private_key.main.private_key_pem
    validity_period_hours = 12
    allowed_uses          = ["server_auth"]
    subject { common_name = "example.invalid" }
  }
  data "tls_public_key" "main" { private_key_pem = tls_private_key.main.private_key_pem }
}

refresh {}
