kind: jobs
description: Ctrl-C reaches the service and its worker while a slow mail server holds a mail. Nobody is mailed twice.
include: _mail.yaml
services: { smtp: { env: { DELAY_MS: 50 } } }
faults:
  - { do: replace, signal: SIGINT, target: tree, when: { started: 12 } }
expect: { completed: 40, redone: 0, inspected: { mails: 40, recipients: 40 } }
