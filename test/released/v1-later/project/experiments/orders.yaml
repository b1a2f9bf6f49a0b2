worker: { command: [node, ../server.mjs], env: { ORDERS: "{dir}/orders", DB_PASSWORD: made-up-4471 } }
services:
  db: { command: [node, ../server.mjs] }
load: { requests: 4, interval: 100ms, method: POST, path: "/orders/{id}?token=made-up-9182" }
faults:
  - { do: kill, service: db, when: { answered: 1 } }
  - { do: run, command: [sleep, "0.1"], when: { answered: 2 } }
audit: { command: [cat, "{dir}/orders"], within: 100ms }
