# yaml-language-server: $schema=../../experiment.schema.json
description: The worker has all the grace that it needs, and exits at once all the same.
worker:
  fixture: { work: 300ms, shutdown: abrupt }
supervisor:
  stop: { grace: 500ms }
load: { burst: 6 }
faults:
  - { do: stop, when: { inFlight: 6 }, after: 100ms }
expect:
  answered: 0
  rejected: 0
  dropped: 6
  restarts: 0
  restartDelayMs: 0
  graceKills: 0
  findings: { present: [in-flight-lost], absent: [grace-too-short] }
