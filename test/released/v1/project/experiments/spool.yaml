kind: jobs
worker: { command: [sh, spool-worker.sh], ready: { log: is up } }
enqueue: { command: "cd {dir} && touch 1.todo 2.todo", items: 2 }
faults:
  - { do: kill, when: { started: 1 }, after: 50ms }
deadline: 2s
inspect: { command: [echo, '{ "metrics": { "archived": 1 } }'] }
expect: { completed: 1, inspected: { archived: 1 } }
