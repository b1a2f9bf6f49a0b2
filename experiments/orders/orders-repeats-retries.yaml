description: With no idempotency key, an order that is sent again after a crash is stored twice.
include: _orders.yaml
worker: { env: { FAULT: repeats-retries } }
load: { retries: 10, retryAfter: 300ms }
faults:
  - { do: kill, when: { at: 1s } }
expect:
  writesLost: 0
  writesRepeated: { min: 1 }
  findings: { present: [duplicate-effect] }
varies: [answered, dropped, retries, recovered, writesKept, writesRepeated]
