name: tests

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - uses: actions/setup-node@v4
        with: {node-version: "22"}
      - uses: actions/setup-go@v5
        with: {go-version: stable, cache: false}

      - name: Let bubblewrap make namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install the programs that the tests drive
        if: runner.os == 'macOS'
        run: |
          brew install gnu-sed postgresql@17 tmux
          brew --prefix gnu-sed | sed 's|$|/libexec/gnubin|' >> "$GITHUB_PATH"
          brew --prefix postgresql@17 | sed 's|$|/bin|' >> "$GITHUB_PATH"

      - run: make programs lint
      - name: Prove the sandbox
        run: .venv/bin/pytest tests/sandbox/test_platforms.py -k doctor_proves
      - name: Run the tests
        env:
          # With CI set, a skipped test is a failure. A Mac has to skip those of bubblewrap.
          SKIPS_FAIL: ${{ runner.os == 'Linux' && 'true' || '' }}
        run: CI=$SKIPS_FAIL make test
      - name: Try the newest runners and agents
        if: ${{ !cancelled() && runner.os == 'Linux' && github.event_name == 'schedule' }}
        run: make test-latest
