description: A crash between an order's commit and its job leaves a confirmed order that nobody will work on.
include: _checkout.yaml
worker: { env: { FAULT: job-after-commit } }
load: { retries: 10, retryAfter: 300ms }
faults:
  - { do: kill, when: { at: 1s } }
expect:
  flowsCompleted: 60
  writesLost: 0
  invariantsBroken: 1
  findings: { present: [invariant-broken] }
varies: [answered, dropped, retries, recovered]
