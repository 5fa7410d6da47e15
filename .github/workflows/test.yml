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
    # Debian, because Ubuntu's Chromium is only a stub that installs a snap.
    container:
      image: rust:1.95.0-bookworm
      options: --init
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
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
      - run: cargo test --locked --workspace --exclude gemlock --exclude gemlock-benches
      - run: cargo run --locked -- replay verify replays
      # The docs offer this script on every system, and macOS has bash 3.2 and BSD's tools.
      - run: scripts/web --debug target/viewer
        shell: bash
