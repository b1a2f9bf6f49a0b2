kind: queue
description:
  en: The same readings go to a queue at the edge. Nothing fails, and nothing is shuffled yet.
  tr: Aynı sayaç okumaları uçtaki bir kuyruğa gider. Henüz başarısız olan da sırası karışan da yoktur.
include: _sites.yaml
messages: { keys: 900, seed: 20260731 }
queue:
  { at: edge, accept: 3ms, batch: 25, attempts: 3, retention: 4d, order: none, shuffle: { seed: 770419, within: 1 } }
consumer: { start: 6ms, perMessage: 12ms }
result: { storeRead: 5ms, replication: 480ms, readAt: another-site }
expect:
  delivered: 2400
  enqueueMs: 17.5
  consumerCalls: 96
  consumerStartMs: 576
  consumerMs: 29376
  returnMs: 19.5
  visibleMs: 499.5
  transitMs: 517
  sites:
    west: { enqueueMs: 13 }
    north: { enqueueMs: 17 }
    east: { enqueueMs: 21 }
    south: { enqueueMs: 15 }
    highland: { enqueueMs: 25 }
    harbour: { enqueueMs: 19 }
