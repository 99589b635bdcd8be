name: Pull request
on:
  pull_request:
  push: # A pull request can restore the caches of main, and no other's.
    branches: [main]
permissions:
  contents: read
concurrency:
  group: pull-request-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    runs-on: ubuntu-24.04
    container: debian:12 # Ubuntu 24.04 has no clang-tidy-22.
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .ci/run # It also compares instructions with the counts in baselines/.

  # Hosted runners change CPU from run to run, so times are compared in pairs.
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./ci
