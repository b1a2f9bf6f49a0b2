description: A deploy, a crash and a restart of the database lose no confirmed order, and repeat none.
include: _orders.yaml
load: { retries: 10, retryAfter: 300ms }
faults:
  - { do: deploy, when: { at: 500ms } }
  - { do: kill, when: { at: 1500ms } }
  - { do: replace, service: db, when: { at: 2300ms } }
expect:
  writes: 120
  writesKept: 120
  findings: { absent: [never-recovers, exits-with-service, errors-while-draining, in-flight-lost] }
varies: [answered, rejected, dropped, retries, recovered]
