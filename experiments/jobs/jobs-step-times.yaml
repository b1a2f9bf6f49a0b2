kind: jobs
description: A job runs with no fault, and the service says how long each of its steps took.
worker:
  command: [node, dist/main.js, --data, "{dir}", --sample, 200]
  cwd: ../../fixtures/job-service
  ready: { http: /health }
enqueue: { command: [node, drill/client.mjs, submit] }
deadline: 25s
quiet: 500ms
inspect: { command: [node, drill/inspect.mjs, steps] }
expect:
  completed: 200
  inspected: { archived: 200, queryMs: { min: 0.1 }, renderMs: { min: 0.1 }, saveMs: { min: 0.1 } }
