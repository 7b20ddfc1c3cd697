description = "Each side writes, reads and rewrites a file in a folder of its own."

provider_binary "local" {}

apply {
  resource "local_file" "note" {
    filename = "note.txt"
    content  = "one"
  }
}

apply {
  resource "local_file" "note" {
    filename = "note.txt"
    content  = "two"
  }
  output "here" { value = provider::crosstest::direxists(".") }
}
