worker: { command: [node, ../server.mjs], protocol: h2c, env: { H2: "1" } }
load: { burst: 2 }
faults:
  - { do: stop, when: { inFlight: 2 } }
