# yaml-language-server: $schema=../../experiment.schema.json
description:
  en: A server is told to stop with six requests under way. It would finish them, but is killed after a grace period of 50 ms.
  tr: Altı istek işlenirken sunucuya durması söylenir. Sunucu hepsini bitirecekken 50 ms'lik kapanma süresi dolar ve sonlandırılır.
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
