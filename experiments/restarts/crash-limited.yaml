# yaml-language-server: $schema=../../experiment.schema.json
description: The same crashes with a limit of two restarts. After the third, nothing answers.
worker:
  fixture: { work: 40ms, crashAfter: 4, memoryPerRequest: 2MiB }
supervisor:
  restart: { limit: 2 }
load: { requests: 24, interval: 100ms }
expect:
  answered: 12
  rejected: 0
  dropped: 12
  restarts: 2
  restartDelayMs: 0
  gaveUp: true
  peakReportedMiB: 8
  findings: { present: [gave-up] }
sim: { startup: 90ms }
