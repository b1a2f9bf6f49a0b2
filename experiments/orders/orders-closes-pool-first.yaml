description: A pool that is closed before the drain fails the orders in flight.
include: _orders.yaml
# A slow payment, so that orders still need the pool however late the signal follows the end of routing.
worker: { env: { FAULT: closes-pool-first, PAYMENT_MS: 600 } }
load: { mix: { order: { weight: 27 } } }
faults:
  - { do: deploy, when: { at: 1s } }
expect:
  rejected: { min: 1 }
  writesLost: 0
  findings: { present: [errors-while-draining] }
varies: [answered, rejected, writesKept, writesFailed]
