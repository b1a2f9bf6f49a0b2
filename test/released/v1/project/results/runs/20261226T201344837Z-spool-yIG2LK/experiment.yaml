version: 1
kind: jobs
worker:
  command:
    - sh
    - spool-worker.sh
  replicas: 1
  ready:
    log: is up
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
enqueue:
  command: cd {dir} && touch 1.todo 2.todo
  items: 2
  start: ready
faults:
  - do: kill
    after: 50ms
    needsInFlight: false
    when:
      started: 1
deadline: 2s
inspect:
  command:
    - echo
    - '{ "metrics": { "archived": 1 } }'
expect:
  completed: 1
  inspected:
    archived: 1
