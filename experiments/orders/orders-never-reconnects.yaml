description: One client in place of a pool fails every request once the database has restarted.
include: _orders.yaml
worker: { env: { FAULT: never-reconnects } }
faults:
  - { do: replace, service: db, when: { at: 1s } }
expect:
  writesLost: 0
  findings: { present: [never-recovers] }
varies: [answered, rejected, writesKept, writesUnconfirmed, writesFailed]
