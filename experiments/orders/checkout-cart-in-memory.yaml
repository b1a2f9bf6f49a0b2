description: A deploy drops no request, and yet forgets the carts that are being filled.
include: _checkout.yaml
worker: { env: { FAULT: cart-in-memory } }
faults:
  - { do: deploy, when: { at: 500ms } }
expect:
  dropped: 0
  flowsBroken: { min: 1 }
  writesLost: 0
  findings: { present: [flow-state-lost] }
varies: [sent, answered, rejected, flowsCompleted, flowsBroken, writes, writesKept, writesUnknown]
