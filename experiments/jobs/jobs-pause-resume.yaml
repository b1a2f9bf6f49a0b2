kind: jobs
description: A job is paused, its archive opened, and the job resumed. No invoice is made twice.
worker:
  command: [node, dist/main.js, --data, "{dir}", --sample, 200]
  cwd: ../../fixtures/job-service
  ready: { http: /health }
enqueue: { command: [node, drill/client.mjs, submit] }
faults:
  - { do: run, command: [node, drill/client.mjs, pause-and-resume], when: { done: 25 } }
deadline: 25s
quiet: 500ms
inspect: { command: [node, drill/inspect.mjs] }
expect:
  completed: 200
  redone: 0
  inspected: { archived: 200, valid: 200, distinct: 200, attempts: 2, files: 1 }
