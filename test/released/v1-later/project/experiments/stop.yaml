include: grace.yaml
faults:
  - { do: stop, when: { inFlight: 2 } }
