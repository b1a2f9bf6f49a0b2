# The job service mails 40 customers through a mail server that counts what it takes.
kind: jobs
services:
  smtp: { command: [node, drill/smtp.mjs] }
worker:
  command: [node, dist/main.js, --data, "{dir}", --sample, 40, --smtp, "smtp://127.0.0.1:{smtp.port}"]
  cwd: ../../fixtures/job-service
  ready: { http: /health }
enqueue: { command: [node, drill/client.mjs, mail] }
deadline: 25s
quiet: 500ms
inspect: { command: [node, drill/inspect-mail.mjs] }
