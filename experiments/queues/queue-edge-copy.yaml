kind: queue
description: Every message is also written to a durable copy, from which the expired ones are restored.
include: queue-edge-outage.yaml
workarounds: { durableCopy: true }
expect: { copyWrites: 14400, restored: 4800, missing: 0, findings: { present: [messages-expired, stale-keys] } }
