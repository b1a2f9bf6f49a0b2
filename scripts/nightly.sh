#!/bin/sh
# The nightly job. Every step runs, whatever the ones before it gave, and the worst of them is the exit code.
set -u
cd "$(dirname "$0")/.." || exit 4
codes=''

step() {
  "$@"
  codes="$codes $?"
}
exitdrill() {
  node dist/harness/cli/main.js "$@"
}

step exitdrill run --require-baseline --sim
step exitdrill run --require-baseline
step exitdrill lessons --check docs/lessons/*.md
step env DIFFERENTIAL_RUNS=100 node_modules/.bin/tap --timeout=1800 test/world/differential.test.ts

for worst in 4 2 1 3; do
  case "$codes " in *" $worst "*) exit "$worst" ;; esac
done
case "$codes" in *[1-9]*) exit 4 ;; esac
