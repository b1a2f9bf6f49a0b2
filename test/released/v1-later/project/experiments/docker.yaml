worker: { fixture: { work: 400ms, memoryPerRequest: 1MiB }, env: { API_TOKEN: made-up-5530 } }
supervisor: { profile: docker, memory: { limit: 512MiB }, stop: { grace: 1s }, liveness: {} }
load: { burst: 2, path: "/search?token=made-up-9182", headers: { Authorization: Bearer made-up-7715 } }
faults:
  - { do: stop, when: { inFlight: 2 } }
