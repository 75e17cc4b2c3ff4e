name: Onlooker

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # Onlooker's git URL or wheel, as pip takes it. Set it here, or as a variable of the repository.
  ONLOOKER_SOURCE: ${{ vars.ONLOOKER_SOURCE }}

jobs:
  features:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # Add numbers to spread the scenarios over more machines: [1, 2, 3, 4].
        shard: [1]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "${ONLOOKER_SOURCE:?Set ONLOOKER_SOURCE in this workflow}"
      - name: Install the product's dependencies
        run: |
          if [ -f package.json ]; then npm install; fi
          # Recent Electron packages would download their program during the first scenario.
          if [ -f node_modules/electron/install.js ]; then node node_modules/electron/install.js; fi
          if [ -f requirements.txt ]; then pip install -r requirements.txt; fi
      - run: onlooker setup
      - run: onlooker run --no-html --shard "${{ matrix.shard }}/${{ strategy.job-total }}" --results results/shard
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: results/shard
          overwrite: true

  report:
    needs: features
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "${ONLOOKER_SOURCE:?Set ONLOOKER_SOURCE in this workflow}"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Restore the report's history
        uses: actions/cache/restore@v4
        with:
          path: .onlooker
          key: onlooker-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: onlooker-
      - run: onlooker report shards --results results/all
      - name: Save the report's history
        uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: .onlooker
          key: onlooker-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: results/all
          overwrite: true
