description: A rolling deploy of a correct worker loses requests, because the balancer hears late that a replica is stopping.
worker:
  fixture: { work: 40ms }
  replicas: 2
  ready: { timeout: 10s }
supervisor: { routingLag: 500ms }
load: { rate: 50/s, duration: 2s }
faults:
  - { do: deploy, surge: 1, unavailable: 0, when: { at: 310ms } }
expect:
  dropped: { min: 1 }
  leastReady: 2
  findings: { present: [refused-while-routed] }
varies: [answered, dropped]
