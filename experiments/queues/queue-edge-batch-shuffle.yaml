kind: queue
description: Readings are shuffled only within a batch, rather than over the whole night.
include: queue-edge.yaml
queue: { shuffle: { within: 25 } }
expect: { staleKeys: 4 }
