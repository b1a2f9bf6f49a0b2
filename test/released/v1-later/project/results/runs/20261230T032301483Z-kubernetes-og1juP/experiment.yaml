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
    grace: 1s
    target: main
    wake: false
    kill: tree
    preStopInGrace: true
  memory:
    limit: 512MiB
    source: pss
    action: kill
    interval: 100ms
  liveness:
    http: /health
    interval: 10s
    timeout: 1s
    failures: 3
    begins: started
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
