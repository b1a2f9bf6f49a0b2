kind: jobs
description: One job loses its worker twice, and fails as stalled though it has five attempts.
services:
  redis: { preset: redis }
worker:
  command: [node, worker.mjs]
  cwd: ../../fixtures/bullmq
  ready: { log: ready }
enqueue: { command: [node, enqueue.mjs, 1], items: 1 }
faults:
  - { do: kill, when: { started: 1 }, after: 100ms }
  - { do: kill, when: { started: 2 }, after: 100ms }
deadline: 20s
quiet: 1s
inspect: { command: [node, inspect.mjs] }
expect:
  completed: 0
  failed: 1
  redone: 1
  inspected: { completed: 0, failed: 1 }
  findings: { present: [item-failed] }
