kind: jobs
description: A kill comes while the mail server holds a mail. That one mail goes twice, and no other.
include: _mail.yaml
services: { smtp: { env: { DELAY_MS: 150 } } }
faults:
  - { do: kill, target: children, when: { started: 12 }, after: 100ms }
expect: { completed: 40, redone: { max: 1 }, inspected: { mails: { max: 41 }, recipients: 40 } }
varies: [redone, inspected.mails]
