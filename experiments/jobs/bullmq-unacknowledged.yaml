kind: jobs
description: The worker is killed after the effect and before the acknowledgement, so the job is done twice.
services:
  redis: { preset: redis }
worker:
  command: [node, worker.mjs]
  cwd: ../../fixtures/bullmq
  env: { TAIL_MS: 200 }
  ready: { log: ready }
enqueue: { command: [node, enqueue.mjs, 1], items: 1 }
faults:
  - { do: kill, when: { done: 1 } }
deadline: 20s
quiet: 5s
inspect: { command: [node, inspect.mjs] }
expect:
  duplicated: 1
  inspected: { completed: 1, failed: 0 }
  findings: { present: [item-repeated] }
