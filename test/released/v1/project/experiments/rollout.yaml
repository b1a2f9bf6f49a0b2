worker: { fixture: { work: 20ms, memoryPerRequest: 1MiB }, replicas: 2 }
supervisor: { profile: kubernetes, routingLag: 100ms, memory: { limit: 64MiB, source: reported }, liveness: {} }
load: { requests: 8, interval: 60ms, connections: keep-alive, retries: 1 }
faults:
  - { do: deploy, when: { answered: 1 } }
