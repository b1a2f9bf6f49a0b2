kind: queue
description: With another seed, even ten attempts leave a dead letter.
include: queue-central-attempts.yaml
messages: { seed: 20260737 }
expect: { deadLettered: 1 }
