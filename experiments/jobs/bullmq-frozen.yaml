kind: jobs
description: A worker is frozen past its locks. It wakes and finishes four jobs that another has done, and BullMQ reports a clean run.
services:
  redis: { preset: redis }
worker:
  command: [node, worker.mjs]
  cwd: ../../fixtures/bullmq
  replicas: 2
  ready: { log: ready }
enqueue: { command: [node, enqueue.mjs, 20], items: 20 }
faults:
  - { do: freeze, for: 6s, replica: 1, when: { started: 8 }, after: 100ms }
deadline: 20s
quiet: 1s
inspect: { command: [node, inspect.mjs] }
expect:
  completed: 16
  duplicated: 4
  redone: 4
  inspected: { completed: 20, failed: 0 }
  findings: { present: [stale-worker] }
