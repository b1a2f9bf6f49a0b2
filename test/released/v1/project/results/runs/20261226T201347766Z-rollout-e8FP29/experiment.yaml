version: 1
kind: http
worker:
  fixture:
    work: 20ms
    stagger: 0ms
    neverStarts: false
    memoryPerRequest: 1MiB
    shutdown: graceful
  replicas: 2
  effects: false
  ready:
    timeout: 30s
supervisor:
  profile: kubernetes
  survivors: kill
  restart:
    when: always
    delay:
      - 0ms
      - 10s
      - 20s
      - 40s
      - 80s
      - 160s
      - 5m
    counting: restarts
    cleanExits:
      - "0"
    resetAfter: 10m
  stop:
    signal: SIGTERM
    grace: 30s
    target: main
    wake: false
    kill: tree
    preStopInGrace: true
  memory:
    limit: 64MiB
    source: reported
    action: kill
    interval: 100ms
  liveness:
    http: /health
    interval: 10s
    timeout: 1s
    failures: 3
  routingLag: 100ms
load:
  requests: 8
  interval: 60ms
  after: 0ms
  path: /
  method: GET
  connections: keep-alive
  followUp: false
  retries: 1
  retryAfter: 0ms
  timeout: 10s
  okStatus:
    min: 200
    max: 299
faults:
  - do: deploy
    needsInFlight: false
    when:
      answered: 1
    after: 0ms
sim:
  startup: 90ms
  failedStart: 30ms
  rss: 48MiB
