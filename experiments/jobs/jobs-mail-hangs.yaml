kind: jobs
description: The mail server hangs at one customer, and the job can still be cancelled.
include: _mail.yaml
services: { smtp: { env: { HANG_AT: abone10@example.com } } }
faults:
  - { do: run, command: [node, drill/client.mjs, cancel], when: { started: 10 } }
expect: { completed: 9, cancelled: 31, inspected: { mails: 9 } }
