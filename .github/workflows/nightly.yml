# This fails until it has been started once with `accept` ticked, and the `baselines` artifact is committed.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Record this runner's ranges, to be committed from the baselines artifact
        type: boolean

permissions:
  contents: read

env:
  EXITDRILL: node dist/bin/exitdrill.js

jobs:
  # The real drills fail under --strict until these ranges are committed.
  accept:
    if: ${{ inputs.accept }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/install && make build && echo "$PWD/.tools/pm2/bin" >> "$GITHUB_PATH"
      - run: $EXITDRILL accept --repeat 5 --runner github
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with: { name: baselines, path: results/baselines, overwrite: true }

  drill:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        world: [real, simulated]
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/install && make build && echo "$PWD/.tools/pm2/bin" >> "$GITHUB_PATH"
      # The report job gives the verdict, so that there is one.
      - run: $EXITDRILL run --strict --runner github --shard ${{ matrix.shard }}/3 ${{ matrix.world == 'simulated' && '--sim' || '' }}
        continue-on-error: true
      - uses: actions/upload-artifact@v6
        with:
          name: runs-${{ matrix.world }}-${{ matrix.shard }}
          path: results/runs
          if-no-files-found: error
          overwrite: true

  report:
    needs: drill
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - run: make build
      - name: Fetch earlier nights, for the trends
        uses: actions/cache/restore@v5
        with:
          path: results/runs
          key: runs-${{ github.run_id }}
          restore-keys: runs-
      - uses: actions/download-artifact@v7
        with: { pattern: runs-*, path: results/runs, merge-multiple: true }
      - run: $EXITDRILL prune --keep 30
      - uses: actions/cache/save@v5
        with:
          path: results/runs
          key: runs-${{ github.run_id }}-${{ github.run_attempt }}
      - run: $EXITDRILL report results/runs --strict --worlds real,simulated --junit results/junit.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            results/report.html
            results/junit.xml
          overwrite: true

  self-checks:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/install && make build
      - run: $EXITDRILL lessons --check docs/lessons/*.md
      - run: make soak

  hunt:
    runs-on: ubuntu-latest
    timeout-minutes: 25
    strategy:
      fail-fast: false
      matrix: { shard: [1, 2] }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/install && make build
      - run: >-
          $EXITDRILL hunt orders-correct --goal writesLost=0 --budget 5m --seed ${{ github.run_number }}
          --shard ${{ matrix.shard }}/2 --results results/hunts --save results/hunts/found.yaml
      - uses: actions/upload-artifact@v6
        if: ${{ failure() }}
        with:
          name: hunt-${{ matrix.shard }}
          path: results/hunts
