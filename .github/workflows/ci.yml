name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  # The tests need Linux. These two build and install the libraries, check their bits, and run a game on them.
  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: brew install ninja cglm
      - run: tests/package/portable.sh

  windows:
    runs-on: windows-latest
    timeout-minutes: 40
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - run: git config --global core.autocrlf false
        shell: pwsh
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: git
          pacboy: gcc:p cmake:p ninja:p
      - run: tests/package/portable.sh
