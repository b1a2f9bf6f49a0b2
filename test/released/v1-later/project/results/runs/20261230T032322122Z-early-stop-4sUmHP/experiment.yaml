version: 1
kind: http
description: The stop signal, half way through the start.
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
    when: never
    delay: 0ms
    counting: restarts
    cleanExits:
      - "0"
  stop:
    signal: SIGTERM
    grace: 4273ms
    target: main
    wake: false
    kill: tree
    watch: true
    preStopInGrace: false
load:
  - burst: 1
    start: 165ms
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
  - do: stop
    needsInFlight: false
    when:
      at: 0ms
    after: 0ms
expect:
  findings:
    absent:
      - signal-lost-at-start
varies:
  - answered
  - rejected
  - dropped
sim:
  startup: 90ms
  failedStart: 30ms
  rss: 48MiB
