description: Too little grace, from a unit file.
include: _base.yaml
supervisor: { from: api.service }
faults:
  - { do: stop, when: { inFlight: 2 }, after: 100ms }
expect: { dropped: 2, findings: { present: [grace-too-short] } }
