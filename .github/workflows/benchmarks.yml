# Adds the main branch's last commit to the history in asv_bench/results, under a machine of its own.
name: Benchmarks

on:
  workflow_dispatch:
  schedule:
    - cron: "0 3 * * 1"

permissions:
  contents: write

jobs:
  record:
    runs-on: ubuntu-24.04
    defaults:
      run:
        working-directory: asv_bench
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install --yes valgrind && python -m pip install asv
      - run: ./record.sh github "$(git rev-list -1 HEAD -- ../tinytensor ../tools)"
      - run: |
          git add results
          git diff --cached --quiet && exit
          git -c user.name=github-actions -c user.email=github-actions@github.com commit -m "Record the benchmarks"
          git push
