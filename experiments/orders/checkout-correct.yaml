description: Through a crash of the server, of Redis and of the database, and a deploy, each cart gives one order and one job.
include: _checkout.yaml
load: { retries: 10, retryAfter: 300ms }
faults:
  - { do: kill, when: { at: 300ms } }
  - { do: kill, service: jobs, when: { at: 1s } }
  - { do: kill, service: db, when: { at: 1400ms } }
  # Last, since a kill during a slow deploy would meet a replica that is leaving anyway.
  - { do: deploy, when: { at: 2200ms } }
expect:
  flowsCompleted: 60
  writesKept: 60
  invariantsBroken: 0
  findings: { absent: [never-recovers, exits-with-service, errors-while-draining, in-flight-lost] }
varies: [answered, rejected, dropped, retries, recovered]
