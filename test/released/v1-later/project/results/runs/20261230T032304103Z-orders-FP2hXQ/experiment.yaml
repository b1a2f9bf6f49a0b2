version: 1
kind: http
services:
  db:
    command:
      - node
      - ../server.mjs
worker:
  command:
    - node
    - ../server.mjs
  env:
    ORDERS: "{dir}/orders"
    DB_PASSWORD: "[masked, digest 23fea535]"
  replicas: 1
  effects: false
  ready:
    timeout: 30s
supervisor:
  survivors: leave
  restart:
    when: always
    delay: 0ms
    counting: restarts
    cleanExits:
      - "0"
  stop:
    signal: SIGTERM
    grace: 10s
    target: main
    wake: false
    kill: tree
    preStopInGrace: false
load:
  requests: 4
  interval: 100ms
  after: 0ms
  path: /orders/{id}?masked-536b7ee0
  method: POST
  connections: fresh
  followUp: false
  retries: 0
  retryAfter: 0ms
  timeout: 10s
  okStatus:
    min: 200
    max: 299
faults:
  - do: kill
    needsInFlight: false
    service: db
    when:
      answered: 1
    after: 0ms
  - do: run
    needsInFlight: false
    command:
      - sleep
      - "0.1"
    when:
      answered: 2
    after: 0ms
audit:
  command:
    - cat
    - "{dir}/orders"
  within: 100ms
  timeout: 1m
sim:
  startup: 90ms
  failedStart: 30ms
  rss: 48MiB
