name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          # The modules in tools/ need a later patch release than go.mod names.
          go-version: "1.27"
          check-latest: true
          cache-dependency-path: "**/go.sum"
      - uses: actions/setup-node@v6
        with:
          node-version: "26"
      - run: .ci/run
