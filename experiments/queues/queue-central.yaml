kind: queue
description: Six sites send a night's readings to one central queue. Nothing fails.
include: _sites.yaml
messages: { keys: 900, seed: 20260731 }
queue: { at: central, accept: 9ms, batch: 250, attempts: 10, retention: 14d, order: key }
consumer: { start: 40ms, perMessage: 12ms }
result: { storeRead: 5ms }
expect:
  delivered: 2400
  enqueueMs: 106.4
  consumerCalls: 10
  consumerStartMs: 400
  consumerMs: 29200
  returnMs: 102.4
  visibleMs: 102.4
  transitMs: 208.8
  sites:
    west: { enqueueMs: 33 }
    north: { enqueueMs: 85 }
    east: { enqueueMs: 157 }
    south: { enqueueMs: 111 }
    highland: { enqueueMs: 201 }
    harbour: { enqueueMs: 135 }
