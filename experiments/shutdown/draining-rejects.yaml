# yaml-language-server: $schema=../../experiment.schema.json
description: The worker keeps listening while it drains, so late requests get a 503 instead of a refused connection.
worker:
  fixture: { work: 800ms, shutdown: reject }
supervisor:
  stop: { grace: 2s }
load:
  - { burst: 6 }
  - { requests: 3, interval: 100ms, start: signalled, after: 100ms }
faults:
  - { do: stop, when: { inFlight: 6 }, after: 100ms }
expect: { answered: 6, rejected: 3, dropped: 0, graceKills: 0 }
