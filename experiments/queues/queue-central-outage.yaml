kind: queue
description: The consumer is down for six days, and the central queue keeps messages for fourteen.
include: queue-central.yaml
messages: { nights: 6 }
consumer: { outages: [{ at: 0, for: 6d }] }
expect: { messages: 14400, expired: 0 }
