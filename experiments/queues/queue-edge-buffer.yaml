kind: queue
description: A reorder buffer applies each meter's readings in sequence.
include: queue-edge-order.yaml
workarounds: { reorderBuffer: 3s }
expect: { staleKeys: 0, bufferedKeys: 667, stateWrites: 2400, bufferWaitMs: 3000 }
