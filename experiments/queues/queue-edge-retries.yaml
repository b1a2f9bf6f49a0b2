kind: queue
description: Three retries are four attempts.
include: queue-edge-attempts.yaml
queue: { attempts: 4 }
expect: { deadLettered: 16, findings: { present: [stale-keys] } }
