kind: jobs
description: The worker is killed between two checkpoints. Its successor makes those invoices again, and each is archived once.
worker:
  command: [node, dist/main.js, --data, "{dir}", --sample, 200]
  cwd: ../../fixtures/job-service
  ready: { http: /health }
enqueue: { command: [node, drill/client.mjs, submit] }
faults:
  - { do: kill, target: children, when: { started: 60 } }
deadline: 25s
quiet: 500ms
inspect: { command: [node, drill/inspect.mjs] }
expect:
  completed: 200
  redone: { min: 1, max: 25 }
  inspected: { archived: 200, valid: 200, distinct: 200, attempts: 2, files: 1 }
varies: [redone]
