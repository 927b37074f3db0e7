name: Oracles

# Compiling upstream's packages takes longer than all other checks together, so it has a workflow of its own.
on:
  pull_request:
    paths: [e2e/oracles/**, shared/rules/**]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache-dependency-path: e2e/oracles/**/go.sum
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: make lint-oracles oracles
