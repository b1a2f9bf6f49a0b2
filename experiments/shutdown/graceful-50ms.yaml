# yaml-language-server: $schema=../../experiment.schema.json
description: The worker drains correctly, but is killed before it can finish.
worker:
  fixture: { work: 300ms, shutdown: graceful }
supervisor:
  stop: { grace: 50ms }
load: { burst: 6 }
faults:
  - { do: stop, when: { inFlight: 6 }, after: 100ms }
expect:
  answered: 0
  rejected: 0
  dropped: 6
  restarts: 0
  restartDelayMs: 0
  graceKills: 1
  findings: { present: [grace-too-short], absent: [in-flight-lost] }
