version: 1
kind: http
description: SIGKILL for the main process alone, as the kernel sends it when
  memory runs out; then a new start.
worker:
  command:
    - node
    - server.mjs
  replicas: 1
  effects: false
  ready:
    timeout: 10s
supervisor:
  survivors: leave
  stopAtEnd: true
  restart:
    when: always
    delay:
      - 0ms
      - 1s
      - 2s
    limit: 3
    counting: restarts
    cleanExits:
      - "0"
  stop:
    signal: SIGTERM
    grace: 10s
    target: main
    wake: false
    kill: tree
    watch: true
    preStopInGrace: false
load:
  - burst: 1
    after: 0ms
    path: /
    method: GET
    connections: fresh
    followUp: false
    retries: 0
    retryAfter: 0ms
    timeout: 15s
    okStatus:
      min: 200
      max: 399
  - burst: 1
    start: restarted
    after: 0ms
    path: /
    method: GET
    connections: fresh
    followUp: false
    retries: 0
    retryAfter: 0ms
    timeout: 15s
    okStatus:
      min: 200
      max: 399
faults:
  - do: kill
    needsInFlight: false
    target: main
    when:
      answered: 1
    after: 0ms
expect:
  findings:
    absent:
      - port-not-reusable
      - stale-state-blocks-start
sim:
  startup: 90ms
  failedStart: 30ms
  rss: 48MiB
