# yaml-language-server: $schema=../../experiment.schema.json
description:
  en: The worker reports 48 MiB against a hard limit of 40, and is killed with its requests in flight.
  tr: İşçi, 40 MiB'lık katı sınıra karşı 48 MiB bildirir ve elindeki isteklerle birlikte sonlandırılır.
worker:
  fixture: { work: 200ms, stagger: 100ms, memoryPerRequest: 2MiB }
supervisor:
  memory: { limit: 40MiB, source: reported }
load: { burst: 24 }
expect:
  answered: 1
  rejected: 0
  dropped: 23
  restarts: 1
  restartDelayMs: 0
  memoryKills: 1
  peakReportedMiB: 48
  findings: { present: [memory-kill] }
