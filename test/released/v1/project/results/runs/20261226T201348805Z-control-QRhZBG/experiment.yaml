version: 1
kind: http
description: "No fault: load the moment it is ready, and again later."
worker:
  command:
    - node
    - server.mjs
  replicas: 1
  effects: false
  ready:
    timeout: 6s
supervisor:
  survivors: leave
  restart:
    when: always
    delay: 0ms
    limit: 2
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
  - burst: 6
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
  - burst: 6
    start: settled
    after: 100ms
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
expect:
  findings:
    absent:
      - backlog-reset
      - crash-loop
      - deploy-stalled
      - duplicate-effect
      - errors-while-draining
      - fails-without-fault
      - grace-too-short
      - idle-connection-blocks-exit
      - in-flight-lost
      - liveness-starved
      - memory-kill
      - never-exits
      - orphan-left
      - port-not-reusable
      - ready-too-early
      - refused-while-routed
      - response-truncated
      - signal-not-forwarded
      - stream-blocks-exit
      - worker-hung
      - worker-replaced
sim:
  startup: 90ms
  failedStart: 30ms
  rss: 48MiB
