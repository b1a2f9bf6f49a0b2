kind: queue
description:
  en: The edge queue promises no order, and the whole night's readings are shuffled.
  tr: Uçtaki kuyruk sıra güvencesi vermez ve bütün gecenin okumaları karışır.
include: queue-edge.yaml
queue: { shuffle: { within: night } }
expect: { keys: 842, staleKeys: 438 }
