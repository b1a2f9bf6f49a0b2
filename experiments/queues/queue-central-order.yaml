kind: queue
description: The central queue keeps the order of each meter, so shuffling does not reach it.
include: queue-central.yaml
queue: { shuffle: { within: night } }
expect: { keys: 842, staleKeys: 0 }
