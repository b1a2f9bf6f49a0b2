kind: jobs
description: The service itself is killed. The next one finds the job in its table, and carries on from the last checkpoint.
worker:
  command: [node, dist/main.js, --data, "{dir}", --sample, 200]
  cwd: ../../fixtures/job-service
  ready: { http: /health }
enqueue: { command: [node, drill/client.mjs, submit] }
faults:
  - { do: kill, when: { started: 60 } }
deadline: 25s
quiet: 500ms
inspect: { command: [node, drill/inspect.mjs] }
expect:
  completed: 200
  restarts: 1
  redone: { min: 1, max: 25 }
  inspected: { archived: 200, valid: 200, distinct: 200, attempts: 2, files: 1 }
varies: [redone]
