name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0
      - run: .ci/run

  # The tests of the whole program need X11, nginx and Chromium, so they run on Linux alone.
  others:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-14, windows-2022]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0
      - run: cargo test --locked --workspace --exclude gemlock --exclude gemlock-benches
      - run: cargo run --locked -- replay verify replays
