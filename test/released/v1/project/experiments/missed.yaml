worker: { fixture: { work: 400ms } }
load: { burst: 2 }
faults:
  - { do: kill, when: { inFlight: 2 }, after: 100ms }
expect: { dropped: 0 }
