kind: jobs
description: The mail server refuses one customer. The others get one mail each, and that one is named.
include: _mail.yaml
services: { smtp: { env: { REFUSE: abone10@example.com } } }
expect: { completed: 39, failed: 1, inspected: { mails: 39, recipients: 39, named: 1 } }
