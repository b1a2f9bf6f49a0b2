kind: queue
sites:
  near: { messages: 4, latency: 5ms }
  far: { messages: 4, latency: 80ms }
messages: { keys: 2, failureRate: 0.4 }
queue: { order: none, attempts: 1 }
consumer: { perMessage: 2ms, outages: [{ for: 1s }] }
