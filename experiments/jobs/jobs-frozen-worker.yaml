kind: jobs
description: A worker is frozen until its successor is at work, and then woken. It can no longer touch the archive.
worker:
  command: [node, dist/main.js, --data, "{dir}", --sample, 200, --reap-after-ms, 2000]
  cwd: ../../fixtures/job-service
  ready: { http: /health }
enqueue: { command: [node, drill/client.mjs, submit] }
faults:
  - { do: freeze, target: children, for: 4s, when: { started: 60 } }
deadline: 25s
quiet: 1s
inspect: { command: [node, drill/inspect.mjs] }
expect:
  completed: 200
  duplicated: 0
  redone: { min: 1, max: 25 }
  inspected: { archived: 200, valid: 200, distinct: 200, attempts: 2, files: 1 }
  findings: { absent: [stale-worker] }
varies: [redone]
