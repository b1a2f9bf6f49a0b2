kind: schedule
description: One UTC trigger that is right for Berlin in winter, under its real clock changes.
year: 2026
sites:
  berlin: { zone: Europe/Berlin }
schedule: { cron: "0 1 * * *", target: "02:00" }
expect: { driftSiteDays: 210, daysWithoutTarget: 1, triggersAllYear: 2 }
