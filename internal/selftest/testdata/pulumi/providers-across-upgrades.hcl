description = "Stack configuration and an explicit provider follow two upgrades, with a refresh in apply and with run_program."

provider_schema {
  attribute "region" { type = string }
  attribute "token" { type = string }
  attribute "ports" { type = list(number) }
}

resource_type "memo" {
  attribute "note" { type = string }
}

apply {
  locals { region = "a=$b" }

  provider "crosstest" {
    region = local.region
    token  = sensitive("t")
    ports  = [1, 2]
  }

  provider "crosstest" {
    alias = "other"
    ports = [3]
  }

  resource "memo" "first" { note = "a" }
  resource "memo" "second" { provider = crosstest.other }
}

drift "memo.first" {
  state = { note = "edited" }
}

upgrade {}

apply {
  refresh = true

  provider "crosstest" { ports = [1] }

  provider "crosstest" {
    alias = "other"
    ports = [3]
  }

  resource "memo" "first" {
    note = "a"
    lifecycle { replace_on_changes = [note] }
  }

  resource "memo" "second" { provider = crosstest.other }
}

upgrade {
  resource_type "memo" {
    attribute "note" { type = string }
    attribute "added" { type = string }
  }
}

refresh { run_program = true }

destroy { run_program = true }
