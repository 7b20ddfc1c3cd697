resource_type "disk" {
  attribute "name" { type = string }
  attribute "size" { type = number }
}

bridge {
  resource "disk" {
    compute_id = "disks/${self.name}" # setting
  }
}

apply {
  resource "disk" "main" { name = "a" }

  output "id" { value = disk.main.id }
}

refresh {}

apply {
  resource "disk" "main" {
    name = "a"
    size = 2
  }
}

upgrade {
  resource_type "disk" {
    version = 1
    attribute "name" { type = string }
    attribute "size" { type = number }
    upgrader "0" { state = old }
  }
}

apply {
  resource "disk" "main" {
    name = "a"
    size = 3
  }
}

destroy {}
