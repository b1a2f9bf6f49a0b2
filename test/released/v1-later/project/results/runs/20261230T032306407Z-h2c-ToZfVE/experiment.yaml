version: 1
kind: http
worker:
  command:
    - node
    - ../server.mjs
  env:
    H2: "1"
  replicas: 1
  protocol: h2c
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
  burst: 2
  after: 0ms
  path: /
  method: GET
  connections: fresh
  followUp: false
  retries: 0
  retryAfter: 0ms
  timeout: 10s
  okStatus:
    min: 200
    max: 299
faults:
  - do: stop
    needsInFlight: false
    when:
      inFlight: 2
    after: 0ms
sim:
  startup: 90ms
  failedStart: 30ms
  rss: 48MiB
