name: Desktop features on Electron

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  electron:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Onlooker, and with it the sample's Electron
        run: |
          pip install --requirement requirements.txt
          pip install --no-deps --editable .
          onlooker setup
      - name: Run the desktop features
        run: onlooker run features/desktop --results results
      - name: Check that they all ran, and on Electron
        shell: python
        run: |
          import json
          report = json.load(open("results/report.json", encoding="utf-8"))
          assert report["environment"]["Desktop app runs on"].startswith("Electron"), report["environment"]
          assert {scenario["status"] for scenario in report["scenarios"]} == {"passed"}
      - name: Run the desktop tests
        if: runner.os == 'Linux'
        run: pytest -q -rfEs -n 2 --dist loadfile tests/desktop
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results-${{ matrix.os }}
          path: results
