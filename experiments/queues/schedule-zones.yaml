kind: schedule
description: Each site schedules 02:30 by its own clock, through its clock changes and a three-day outage.
year: 2026
sites:
  berlin: { zone: Europe/Berlin }
  new-york: { zone: America/New_York }
  kolkata: { zone: Asia/Kolkata }
  adelaide: { zone: Australia/Adelaide }
schedule:
  cron: "30 2 * * *"
  perSite: true
  outages: [{ from: 2026-06-15T12:00Z, for: 3d }]
  catchUp: latest
expect: { skipped: 3, doubled: 2, dueWhileDown: 12, caughtUp: 4, missed: 8 }
