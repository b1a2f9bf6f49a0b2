kind: schedule
year: 2026
sites:
  berlin: { zone: Europe/Berlin, latency: 10ms }
schedule: { cron: "0 1 1 */3 *", target: "02:00", outages: [{ from: 2026-04-01, for: 1d }] }
job: { trips: 2 }
