name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: python run.py test

  all-checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      BCLWIDGETS_DATA: /home/runner/.cache/bclwidgets
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - name: Download the published vectors
        run: |
          python run.py --version
          env -u BCLWIDGETS_DATA .venv/bin/python -c "import bclwidgets; bclwidgets.load_objects('published')"
      - run: .ci/run
