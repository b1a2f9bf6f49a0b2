kind: queue
description: Each attempt fails 28 times in 100, and the central queue allows ten.
include: queue-central.yaml
messages: { failureRate: 0.28 }
expect: { messages: 2400, deadLettered: 0 }
