kind: queue
description: The result is read where it was written, so there is no replication to wait for.
include: queue-edge.yaml
result: { readAt: same-site }
expect: { transitMs: 37 }
