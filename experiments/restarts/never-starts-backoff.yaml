# yaml-language-server: $schema=../../experiment.schema.json
description: A worker that cannot start, under a growing delay. No more is answered, but the machine is spared.
worker:
  fixture: { neverStarts: true, memoryPerRequest: 2MiB }
supervisor:
  restart: { delay: [100ms, 200ms, 400ms, 800ms, 1600ms] }
load: { requests: 8, interval: 100ms, start: 500ms }
expect:
  answered: 0
  rejected: 0
  dropped: 8
  peakReportedMiB: 0
  findings: { absent: [restart-storm, backoff-cost] }
varies: [restarts, restartDelayMs]
sim:
  failedStart: 30ms
  expect: { restarts: 4, restartDelayMs: 1500 }
