description: The new release cannot start. The deploy stalls, and the old replicas keep serving.
worker:
  fixture: { work: 40ms }
  replicas: 2
  ready: { timeout: 3s }
supervisor: { profile: kubernetes, routingLag: 500ms }
load: { rate: 50/s, duration: 3500ms }
faults:
  - { do: deploy, to: { fixture: { neverStarts: true } }, when: { at: 310ms } }
expect:
  answered: 175
  dropped: 0
  leastReady: 2
  findings: { present: [deploy-stalled] }
