version: 1
kind: http
worker:
  fixture:
    work: 400ms
    stagger: 0ms
    neverStarts: false
    memoryPerRequest: 1MiB
    shutdown: graceful
  env:
    API_TOKEN: "[masked, digest 986025ed]"
  replicas: 1
  effects: false
  ready:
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
    grace: 1s
    target: tree
    wake: true
    kill: tree
    preStopInGrace: false
  memory:
    limit: 512MiB
    source: pss
    action: kill
    interval: 100ms
  liveness:
    http: /health
    interval: 1s
    timeout: 1s
    failures: 3
load:
  burst: 2
  after: 0ms
  path: /search?masked-536b7ee0
  method: GET
  headers:
    Authorization: "[masked, digest 8dfbbf4d]"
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
