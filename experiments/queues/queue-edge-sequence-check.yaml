kind: queue
description: The consumer keeps the highest sequence number, with no buffer and no wait.
include: queue-edge-order.yaml
workarounds: { sequenceCheck: true }
expect: { staleKeys: 0, stateWrites: 0, transitMs: 517 }
