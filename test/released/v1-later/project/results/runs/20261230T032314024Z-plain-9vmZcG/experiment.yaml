version: 1
kind: http
description: The stop signal, with six requests under way on fresh connections.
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
faults:
  - do: stop
    needsInFlight: true
    when:
      read: 6
    after: 0ms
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
