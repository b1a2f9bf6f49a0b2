worker: { command: [node, ../server.mjs], env: { SLOW_ONCE: ../started } }
load: { burst: 2 }
expect: { latencyP99Ms: { max: 320 } }
