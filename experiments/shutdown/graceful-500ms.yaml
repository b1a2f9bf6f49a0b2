# yaml-language-server: $schema=../../experiment.schema.json
description: The worker drains correctly, and is given the time to finish.
worker:
  fixture: { work: 300ms, shutdown: graceful }
supervisor:
  stop: { grace: 500ms }
load: { burst: 6 }
faults:
  - { do: stop, when: { inFlight: 6 }, after: 100ms }
expect:
  answered: 6
  rejected: 0
  dropped: 0
  restarts: 0
  restartDelayMs: 0
  graceKills: 0
  findings: { absent: [grace-too-short, in-flight-lost] }
