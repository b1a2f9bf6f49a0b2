version: 1
kind: schedule
year: 2026
sites:
  berlin:
    latency: 10ms
    zone: Europe/Berlin
schedule:
  cron: 0 1 1 */3 *
  perSite: false
  target: 02:00
  clockChange: wall-clock
  outages:
    - from: 2026-04-01T00:00Z
      for: 1d
  catchUp: none
job:
  trips: 2
  storeRead: 0ms
  pinned: false
