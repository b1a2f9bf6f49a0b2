# yaml-language-server: $schema=../../experiment.schema.json
description:
  en: A worker that cannot start is restarted as fast as the machine allows.
  tr: Başlayamayan bir işçi, makinenin elverdiği hızla yeniden başlatılır.
worker:
  fixture: { neverStarts: true, memoryPerRequest: 2MiB }
supervisor:
  restart: { delay: 0ms }
load: { requests: 8, interval: 100ms, start: 500ms }
expect:
  answered: 0
  rejected: 0
  dropped: 8
  peakReportedMiB: 0
  restartDelayMs: 0
  findings: { present: [restart-storm] }
varies: [restarts]
sim:
  failedStart: 30ms
  expect: { restarts: 43 }
