description: The server beneath a real pm2 is killed, and pm2 starts another at once. Then pm2 is stopped.
worker:
  command: [sh, pm2.sh, serve]
  cwd: ../../fixtures/managers
  requires: { pm2-runtime: pm2 (from npm) }
supervisor:
  restart: { when: never }
load: { rate: 20/s, duration: 5s }
faults:
  - { do: kill, target: listener, when: { at: 1525ms } }
  - { do: stop, when: { at: 4990ms } }
expect:
  # More than were sent before the kill, so the server did come back.
  answered: { min: 40 }
  dropped: { min: 1 }
  graceKills: 0
  findings: { absent: [orphan-left, signal-not-forwarded] }
varies: [answered, dropped]
