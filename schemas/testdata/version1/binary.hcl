provider_binary "random" { random = ["output.name"] }
apply {
  resource "random_pet" "main" {}
  output "name" { value = random_pet.main.id }
}
