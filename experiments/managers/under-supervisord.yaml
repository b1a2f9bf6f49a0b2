description: The server beneath a real supervisord is killed, and supervisord takes a second or two to start another. Then supervisord is stopped.
worker:
  command: [sh, supervisord.sh, serve]
  cwd: ../../fixtures/managers
  requires: { supervisord: supervisor }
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
