# yaml-language-server: $schema=../../experiment.schema.json
description: A worker that cannot start, with a limit of two restarts. The failure becomes visible.
worker:
  fixture: { neverStarts: true, memoryPerRequest: 2MiB }
supervisor:
  restart: { limit: 2 }
load: { requests: 8, interval: 100ms, start: 500ms }
expect:
  answered: 0
  rejected: 0
  dropped: 8
  peakReportedMiB: 0
  restarts: 2
  restartDelayMs: 0
  gaveUp: true
  findings: { present: [gave-up], absent: [restart-storm] }
sim: { failedStart: 30ms }
