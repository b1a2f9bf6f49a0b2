kind: jobs
description: With nothing to notice dead workers, two dead jobs fill both slots, and the third waits for ever.
worker:
  command: [node, dist/main.js, --data, "{dir}", --sample, 200, --slots, 2, --no-reaping]
  cwd: ../../fixtures/job-service
  ready: { http: /health }
enqueue: { command: [node, drill/client.mjs, submit, 3] }
faults:
  - { do: kill, target: children, when: { started: 15 } }
deadline: 8s
inspect: { command: [node, drill/inspect.mjs] }
expect:
  items: 600
  stuck: { min: 1, max: 50 }
  lost: { min: 200 }
  inspected: { jobs: 3, running: 2 }
  findings: { present: [queue-blocked, item-stuck] }
varies: [stuck, lost]
