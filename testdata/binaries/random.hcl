description = "Random values reach other resources, and are drawn again only when a keeper changes."

provider_binary "random" { random = ["output.shout"] }

apply {
  resource "random_pet" "name" { keepers = { release = "1" } }
  resource "random_integer" "port" {
    min = 1
    max = 3
  }
  resource "random_id" "suffix" {
    byte_length = 4
    prefix      = "${random_pet.name.id}-${random_integer.port.result}-"
  }
  resource "random_password" "admin" { length = 24 }
  output "shout" { value = upper(random_pet.name.id) }
}

refresh {}

apply {
  resource "random_pet" "name" { keepers = { release = "2" } }
  resource "random_integer" "port" {
    min = 1
    max = 3
  }
  resource "random_id" "suffix" {
    byte_length = 4
    prefix      = "${random_pet.name.id}-${random_integer.port.result}-"
  }
  resource "random_password" "admin" { length = 24 }
  output "shout" { value = upper(random_pet.name.id) }
}
