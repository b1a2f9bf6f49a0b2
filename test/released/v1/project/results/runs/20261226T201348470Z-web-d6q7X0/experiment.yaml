version: 1
kind: http
description: Too little grace, from a unit file.
worker:
  fixture:
    work: 400ms
    stagger: 0ms
    neverStarts: false
    memoryPerRequest: 0B
    shutdown: graceful
  replicas: 1
  effects: false
  ready:
    http: /health?full=1
    timeout: 30s
supervisor:
  profile: systemd
  survivors: kill
  restart:
    when: never
    delay: 100ms
    limit: 5
    window: 10s
    counting: starts
    cleanExits:
      - "0"
      - SIGHUP
      - SIGINT
      - SIGTERM
      - SIGPIPE
  stop:
    signal: SIGTERM
    grace: 50ms
    target: tree
    wake: true
    kill: tree
    preStopInGrace: false
load:
  burst: 2
  after: 0ms
  path: /search?token=abc123
  method: GET
  headers:
    Authorization: Bearer made-up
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
    after: 100ms
    needsInFlight: false
    when:
      inFlight: 2
expect:
  dropped: 2
  findings:
    present:
      - grace-too-short
sim:
  startup: 90ms
  failedStart: 30ms
  rss: 48MiB
