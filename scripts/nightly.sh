#!/bin/sh
# The nightly job. Every step runs, whatever the ones before it gave, and the worst of them is the exit code.
set -u
cd "$(dirname "$0")/.." || exit 4
codes=''
# It ties tonight's runs together, so that the report takes older ones as history.
export EXITDRILL_PIPELINE="${EXITDRILL_PIPELINE:-nightly-$(date +%s)}"

step() {
  "$@"
  codes="$codes $?"
}
exitdrill() {
  node dist/bin/exitdrill.js "$@"
}
# make says 2 for any failure, which here would mean bad input.
soak() {
  make --no-print-directory soak || return 1
}

step exitdrill run --strict --sim
# Times can be gated only on a machine whose ranges were accepted, with `exitdrill accept --runner LABEL`.
if [ -n "${EXITDRILL_RUNNER:-}" ]; then
  step exitdrill run --strict --runner "$EXITDRILL_RUNNER"
else
  step exitdrill run --require-baseline
fi
step exitdrill report results/runs --worlds real,simulated --junit results/junit.xml --markdown results/summary.md
step exitdrill lessons --check docs/lessons/*.md
# A new seed each night.
step exitdrill hunt orders-correct --goal writesLost=0 --budget 5m --seed "$(date -u +%Y%m%d)" --results results/hunts
step soak

for worst in 4 2 1 3; do
  case "$codes " in *" $worst "*) exit "$worst" ;; esac
done
case "$codes" in *[1-9]*) exit 4 ;; esac
