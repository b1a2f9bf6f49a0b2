kind: queue
description: Each attempt fails 28 times in 100, and the edge queue allows three.
include: queue-edge.yaml
messages: { failureRate: 0.28 }
expect: { messages: 2400, deadLettered: 50, findings: { present: [stale-keys] } }
