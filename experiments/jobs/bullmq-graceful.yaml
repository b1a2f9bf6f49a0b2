kind: jobs
description: On SIGTERM the worker finishes its four jobs before it exits, and nothing is started twice.
services:
  redis: { preset: redis }
worker:
  command: [node, worker.mjs]
  cwd: ../../fixtures/bullmq
  ready: { log: ready }
enqueue: { command: [node, enqueue.mjs, 20], items: 20 }
faults:
  - { do: replace, when: { started: 4 }, after: 100ms }
deadline: 20s
quiet: 1s
inspect: { command: [node, inspect.mjs] }
expect:
  completed: 20
  redone: 0
  graceKills: 0
  inspected: { completed: 20, failed: 0 }
