kind: queue
description: Failures, the outage and shuffling act together on the central queue.
include: queue-central-outage.yaml
messages: { failureRate: 0.28 }
queue: { shuffle: { within: night } }
expect: { messages: 14400, expired: 0, staleKeys: 0 }
