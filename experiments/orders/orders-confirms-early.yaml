description: Every request is answered through a deploy, and yet confirmed orders are lost.
include: _orders.yaml
worker: { env: { FAULT: confirms-early } }
faults:
  - { do: deploy, when: { at: 1s } }
expect:
  answered: 300
  writesLost: { min: 1 }
  findings: { present: [confirmed-write-lost] }
varies: [writesKept, writesLost]
