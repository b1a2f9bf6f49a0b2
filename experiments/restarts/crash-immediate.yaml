# yaml-language-server: $schema=../../experiment.schema.json
description:
  en: The worker crashes after every fourth answer, and is restarted at once.
  tr: İşçi her dört yanıtta bir çöker ve hemen yeniden başlatılır.
worker:
  fixture: { work: 40ms, crashAfter: 4, memoryPerRequest: 2MiB }
# The supervisor's default is to restart at once. Leaving it unsaid lets --profile put a platform's policy in its place.
load: { requests: 24, interval: 100ms }
expect: { sent: 24, rejected: 0, restartDelayMs: 0, gaveUp: false, peakReportedMiB: 8 }
# How many requests fall into each restart depends on how long a process takes to start.
varies: [answered, dropped, restarts]
sim:
  startup: 90ms
  expect: { answered: 20, dropped: 4, restarts: 5 }
