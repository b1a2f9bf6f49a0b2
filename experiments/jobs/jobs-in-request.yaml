kind: jobs
description: The old way, with 2,000 invoices made inside one request. The client gives up, and nothing says how far it got.
worker:
  command: [node, dist/main.js, --data, "{dir}", --sample, 2000]
  cwd: ../../fixtures/job-service
  ready: { http: /health }
enqueue: { command: [node, drill/client.mjs, wait-and-give-up] }
deadline: 6s
inspect: { command: [node, drill/inspect.mjs] }
expect:
  items: 2000
  completed: 0
  stuck: { min: 1 }
  inspected: { jobs: 0, archived: 0, files: 0 }
  findings: { present: [item-stuck, item-lost] }
varies: [stuck, lost]
