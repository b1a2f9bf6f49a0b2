# yaml-language-server: $schema=../../experiment.schema.json
description: The supervisor reads the worker's real RSS, and kills it before it has answered or reported anything.
worker:
  fixture: { work: 5s, memoryPerRequest: 32MiB }
supervisor:
  # An idle Node process stays well under this, and six requests take it well over.
  memory: { limit: 200MiB, source: rss, interval: 50ms }
load: { burst: 6 }
expect:
  answered: 0
  dropped: 6
  restarts: 1
  memoryKills: 1
  peakReportedMiB: 0
  peakRssMiB: { min: 200 }
  findings: { present: [memory-kill] }
