name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install what the actions below need
        run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git python3
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: tests/clients/go/go.mod
          cache-dependency-path: tests/clients/go/go.sum
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Let git read a checkout that another user owns
        run: git config --global --add safe.directory '*'
      - run: .ci/run
