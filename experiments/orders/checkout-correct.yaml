description: Through a deploy and a crash of the server, of Redis and of the database, each cart gives one order and one job.
include: _checkout.yaml
load: { retries: 10, retryAfter: 300ms }
faults:
  - { do: deploy, when: { at: 400ms } }
  - { do: kill, when: { at: 1500ms } }
  - { do: kill, service: jobs, when: { at: 2200ms } }
  - { do: kill, service: db, when: { at: 2600ms } }
expect:
  flowsCompleted: 60
  writesKept: 60
  invariantsBroken: 0
  findings: { absent: [never-recovers, exits-with-service, errors-while-draining, in-flight-lost] }
varies: [answered, rejected, dropped, retries, recovered]
