# Copy this file to .github/workflows/ in pulumi-terraform-bridge. It fails when a pull request changes
# the bridge's behavior, unless the pull request records the change in .crosstest/accepted.
name: crosstest

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: crosstest-${{ github.ref }}
  cancel-in-progress: true

env:
  # Pinned, so that a new release of crosstest cannot fail an unrelated pull request.
  CROSSTEST_VERSION: v0.2.0
  TERRAFORM_VERSION: 1.15.5

jobs:
  regress:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: "1.27"
      - name: Install crosstest and Terraform
        run: |
          go install "github.com/crosstest/crosstest/cmd/crosstest@$CROSSTEST_VERSION"
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/terraform.zip" \
            "https://releases.hashicorp.com/terraform/$TERRAFORM_VERSION/terraform_${TERRAFORM_VERSION}_linux_amd64.zip"
          unzip "$RUNNER_TEMP/terraform.zip" terraform -d "$(go env GOPATH)/bin"
      - name: Check out the merge base
        env:
          TARGET_COMMIT: ${{ github.event.pull_request.base.sha }}
        run: git worktree add --detach "$RUNNER_TEMP/base" "$(git merge-base "$TARGET_COMMIT" HEAD)"
      - name: Compare the pull request with the merge base
        run: |
          mkdir -p .crosstest/accepted
          crosstest regress --conformance --base "$RUNNER_TEMP/base" --bridge . --baseline .crosstest/accepted
