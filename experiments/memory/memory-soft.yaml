# yaml-language-server: $schema=../../experiment.schema.json
description:
  en: The same load against a soft limit. Everything is answered, and records are quietly evicted.
  tr: Aynı yük, yumuşak bir sınırla karşılanır. Her istek yanıtlanır, ama kayıtlar sessizce atılır.
worker:
  fixture: { work: 200ms, stagger: 100ms, memoryPerRequest: 2MiB, softLimit: 40MiB }
load: { burst: 24 }
expect:
  answered: 24
  rejected: 0
  dropped: 0
  restarts: 0
  restartDelayMs: 0
  evicted: 10
  peakReportedMiB: 28
  findings: { present: [silent-eviction] }
