kind: queue
description: The consumer is down for six days, and the edge queue keeps messages for four.
include: queue-edge.yaml
messages: { nights: 6 }
consumer: { outages: [{ at: 0, for: 6d }] }
expect: { messages: 14400, expired: 4800 }
