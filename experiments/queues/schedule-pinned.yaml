kind: schedule
description: The job runs beside the central store, with no distance at all.
include: schedule-nightly.yaml
job: { pinned: true }
expect: { jobMaxMs: 120 }
