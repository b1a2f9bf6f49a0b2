kind: jobs
description: A BullMQ worker is killed in the middle of four jobs. They are started again once their locks lapse.
services:
  redis: { preset: redis }
worker:
  command: [node, worker.mjs]
  cwd: ../../fixtures/bullmq
  ready: { log: ready }
enqueue: { command: [node, enqueue.mjs, 20], items: 20 }
faults:
  - { do: kill, when: { started: 4 }, after: 100ms }
deadline: 20s
quiet: 1s
inspect: { command: [node, inspect.mjs] }
expect:
  completed: 20
  redone: 4
  recoveryMs: { min: 1500, max: 4500 }
  inspected: { completed: 20, failed: 0 }
