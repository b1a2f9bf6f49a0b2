kind: queue
description: Dead letters are put back once, as new messages.
include: queue-edge-attempts.yaml
workarounds: { putBack: 1 }
expect: { putBackWrites: 50, messages: 2450, findings: { present: [stale-keys] } }
