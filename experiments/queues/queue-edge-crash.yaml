kind: queue
description: The consumer crashes after every 60 messages, in mid-batch, and is restarted after a second.
include: queue-edge.yaml
consumer: { crashAfter: 60, startup: 90ms }
supervisor: { restart: { delay: 1s } }
expect:
  {
    duplicates: { min: 1 },
    redelivered: { min: 1 },
    deadLettered: { min: 1 },
    findings: { present: [batch-redelivered, stale-keys] },
  }
