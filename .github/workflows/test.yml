name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # Incremental builds would make the caches too large for GitHub.
  CARGO_INCREMENTAL: "0"

jobs:
  linux:
    runs-on: ubuntu-24.04
    # Debian, because Ubuntu's Chromium is only a stub that installs a snap.
    container:
      image: rust:1.95.0-bookworm
      options: --init
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      # Each commit saves its builds, and starts from the newest that have the same dependencies.
      - uses: actions/cache@v5
        with:
          path: |
            /usr/local/cargo/registry
            ~/.cache/gemlock
          key: test-linux-1.95.0-${{ hashFiles('Cargo.lock') }}-${{ github.sha }}
          restore-keys: test-linux-1.95.0-${{ hashFiles('Cargo.lock') }}-
      - run: .ci/run

  # The tests of the whole program need X11, nginx and Chromium, so they run on Linux alone.
  others:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-26, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: rustup default 1.95.0
      # The checkout is newer than the cache, so our own crates are always rebuilt.
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/gemlock
            target
          key: test-${{ matrix.system }}-1.95.0-${{ hashFiles('Cargo.lock') }}
      - run: cargo test --locked --workspace --exclude gemlock --exclude gemlock-benches
      - run: cargo run --locked -- replay verify replays
      # The docs offer this script on every system, and macOS has bash 3.2 and BSD's tools.
      - run: scripts/web --debug target/viewer
        shell: bash
