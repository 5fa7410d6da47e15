name: Archives

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-26, windows-2025]
        include:
          - system: macos-26
            target: universal-apple-darwin
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - run: rustup default 1.95.0
      # Only downloads and tools are cached. A release is compiled from scratch.
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/gemlock
          key: archives-${{ matrix.system }}-${{ hashFiles('Cargo.lock', 'scripts/zigbuild') }}
      # The script fixes the oldest glibc and macOS, whatever the runner has.
      - run: scripts/archive ${{ matrix.target }}
        shell: bash
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: target/archives/*
          if-no-files-found: error
