resource_type "xt0r0x_memo" {
  attribute "note" { type = string }
  fail "update" { message = "xt1x_ and xtshared are not tags" }
}

apply {
  resource "xt0r0x_memo" "next1x_a" {
    note = "xt0x_a" # setting
  }

  output "xt9x_note" { value = xt0r0x_memo.next1x_a.note }
}

apply {
  resource "xt0r0x_memo" "next1x_a" { note = "b" }
}
