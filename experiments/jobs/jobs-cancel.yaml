kind: jobs
description: A job is cancelled. It stops at its next checkpoint, and leaves no file behind.
worker:
  command: [node, dist/main.js, --data, "{dir}", --sample, 2000]
  cwd: ../../fixtures/job-service
  ready: { http: /health }
enqueue: { command: [node, drill/client.mjs, submit] }
faults:
  - { do: run, command: [node, drill/client.mjs, cancel], when: { done: 25 } }
deadline: 25s
quiet: 500ms
inspect: { command: [node, drill/inspect.mjs] }
expect:
  completed: { max: 100 }
  cancelled: { min: 1900 }
  stuck: 0
  lost: 0
  inspected: { archived: 0, files: 0, running: 0 }
varies: [completed, cancelled]
