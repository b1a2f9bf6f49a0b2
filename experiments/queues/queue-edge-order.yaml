kind: queue
description: The edge queue promises no order, and the whole night's readings are shuffled.
include: queue-edge.yaml
queue: { shuffle: { within: night } }
expect: { keys: 842, staleKeys: 438 }
