# yaml-language-server: $schema=../../experiment.schema.json
description: The same crashes under a growing restart delay, which costs more requests each time.
worker:
  fixture: { work: 40ms, crashAfter: 4, memoryPerRequest: 2MiB }
supervisor:
  restart: { delay: [100ms, 200ms, 400ms, 800ms, 1600ms] }
load: { requests: 24, interval: 100ms }
expect: { sent: 24, rejected: 0, gaveUp: false, peakReportedMiB: 8, findings: { present: [backoff-cost] } }
varies: [answered, dropped, restarts, restartDelayMs]
sim:
  startup: 90ms
  expect: { answered: 14, dropped: 10, restarts: 3, restartDelayMs: 700 }
