version: 1
kind: http
description: The stop signal, with connections that have never sent a byte, as
  after a preconnect.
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
  - burst: 2
    start: settled
    after: 0ms
    path: /
    method: GET
    connections: silent
    followUp: false
    retries: 0
    retryAfter: 0ms
    release: 3s
    timeout: 15s
    okStatus:
      min: 200
      max: 399
faults:
  - do: stop
    after: 150ms
    needsInFlight: false
    when:
      answered: 1
expect:
  findings:
    absent:
      - abort-blocks-exit
      - abort-crashes
      - backlog-reset
      - confirmed-write-lost
      - crash-loop
      - deploy-stalled
      - drain-deadline-too-short
      - duplicate-effect
      - errors-while-draining
      - fails-without-fault
      - grace-too-short
      - idle-connection-blocks-exit
      - in-flight-lost
      - liveness-starved
      - memory-kill
      - never-exits
      - never-recovers
      - orphan-left
      - pid-1-ignores-signal
      - port-not-reusable
      - probe-kills-start
      - ready-too-early
      - refused-while-routed
      - reload-ignored
      - reload-loses-requests
      - respawn-while-stopping
      - response-truncated
      - signal-lost-at-start
      - signal-not-forwarded
      - stale-state-blocks-start
      - stream-blocks-exit
      - stream-lost-after-goaway
      - worker-hung
      - worker-replaced
sim:
  startup: 90ms
  failedStart: 30ms
  rss: 48MiB
