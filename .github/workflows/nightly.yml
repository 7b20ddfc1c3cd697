name: Nightly campaign

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: The seed. Without one, it is the id of this run.
      duration:
        description: How long each shard runs, up to 5h.
        default: 1h

permissions:
  contents: read

env:
  SEED: ${{ inputs.seed || github.run_id }}
  DURATION: ${{ inputs.duration || '1h' }}

jobs:
  build:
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
      - name: Build crosstest and the CLIs that it runs
        # An artifact loses file modes, and an archive keeps them.
        run: |
          make build tools
          cp bin/crosstest .tools/bin
          tar -C .tools -cf programs.tar bin
      - uses: actions/upload-artifact@v7
        with:
          name: programs
          path: programs.tar
          retention-days: 2

  fuzz:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 330
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: programs
      - run: tar -xf programs.tar && echo "$PWD/bin" >> "$GITHUB_PATH"
      - name: Run the shard
        # Findings fail the report job, once they have been merged.
        run: |
          crosstest fuzz --seed "$SEED" --duration "$DURATION" --out "shards/${{ matrix.shard }}" \
            --shard "${{ matrix.shard }}/${{ strategy.job-total }}" || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  report:
    needs: [build, fuzz]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: programs
      - run: tar -xf programs.tar && echo "$PWD/bin" >> "$GITHUB_PATH"
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Merge the shards
        shell: bash
        run: crosstest report --out report shards/* | sed 's/^/    /' | tee "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: report
          overwrite: true
      - name: Check that each known divergence still diverges
        if: ${{ !cancelled() }}
        run: crosstest known check

  slow-tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        target: [race, test-nodejs, test-clis, test-bridges, test-binaries, lint-workflows]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: "1.27"
          check-latest: true
          cache-dependency-path: "**/go.sum"
      - uses: actions/setup-node@v6
        with:
          node-version: "26"
      - name: Install micromamba
        run: |
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/micromamba" --override-channels --channel conda-forge micromamba
          echo "$RUNNER_TEMP/micromamba/bin" >> "$GITHUB_PATH"
      - run: make ${{ matrix.target }}

  mutation:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: "1.27"
          check-latest: true
          cache-dependency-path: "**/go.sum"
      - name: Measure the conformance suite on a fresh sample of mutants
        shell: bash
        run: make mutation SEED="$SEED" | sed 's/^/    /' | tee "$GITHUB_STEP_SUMMARY"
