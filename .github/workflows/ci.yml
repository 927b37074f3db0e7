name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # `make test-api` compiles the released commit.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
          rustup default 1.95
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - uses: Swatinem/rust-cache@v2
      # The conformance runner and the add-ons' CRDs are not in this repository. `.ci/run` adds those steps.
      - run: make lint test test-api test-new-policy test-install
