version: 1
kind: queue
sites:
  near:
    messages: 4
    latency: 5ms
  far:
    messages: 4
    latency: 80ms
messages:
  keys: 2
  seed: 1
  nights: 1
  every: 1d
  failureRate: 0.4
  mostAttempts: 12
queue:
  accept: 0ms
  batch: 10
  attempts: 1
  retention: 4d
  sweep: 1m
  redeliverAfter: 30s
  order: none
  shuffle:
    seed: 1
    within: night
consumer:
  start: 0ms
  perMessage: 2ms
  outages:
    - at: 0ms
      for: 1s
  startup: 0ms
supervisor:
  restart:
    when: always
    delay: 0ms
    counting: restarts
    cleanExits:
      - "0"
result:
  storeRead: 0ms
  replication: 0ms
  readAt: another-site
workarounds:
  putBack: 0
  durableCopy: false
  sequenceCheck: false
