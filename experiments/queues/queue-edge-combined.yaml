kind: queue
description: Failures, the outage and shuffling act together on the edge queue.
include: queue-edge-outage.yaml
messages: { failureRate: 0.28 }
queue: { shuffle: { within: night } }
expect: { messages: 14400, expired: { min: 4800 }, deadLettered: { min: 1 }, staleKeys: { min: 1 } }
