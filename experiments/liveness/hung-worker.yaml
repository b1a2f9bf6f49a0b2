# yaml-language-server: $schema=../../experiment.schema.json
description: The worker hangs without exiting. Only the liveness probe notices, and has it replaced.
worker:
  fixture: { work: 20ms, hangAfter: 4 }
supervisor:
  liveness: { http: /health, interval: 200ms, timeout: 200ms, failures: 2 }
  # A hung worker cannot act on SIGTERM, so the whole grace is spent.
  stop: { grace: 200ms }
load:
  - { requests: 6, interval: 100ms }
  - { requests: 3, interval: 100ms, start: restarted }
expect:
  answered: 7
  dropped: 2
  restarts: 1
  livenessKills: 1
  graceKills: 1
  findings: { present: [worker-hung], absent: [grace-too-short] }
