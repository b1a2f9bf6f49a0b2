kind: queue
description:
  en: Each attempt fails 28 times in 100, and the edge queue allows three.
  tr: Her 100 denemenin 28'i başarısız olur ve uçtaki kuyruk üç deneme hakkı tanır.
include: queue-edge.yaml
messages: { failureRate: 0.28 }
expect: { messages: 2400, deadLettered: 50, findings: { present: [stale-keys] } }
