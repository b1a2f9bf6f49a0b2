kind: schedule
description:
  en: A job is wanted at 02:00 at every site, and the scheduler knows only base time.
  tr: Bir işin her sahada 02:00'de koşması istenir; zamanlayıcı ise yalnızca merkezin saatini bilir.
include: _sites.yaml
year: 2026
schedule: { cron: "0 2 * * *" }
job: { trips: 24, at: central, storeRead: 5ms }
expect:
  localTimes: 4
  sitesOnTime: 2
  triggersNeeded: 4
  driftSiteDays: 651
  jobMinMs: 696
  jobMaxMs: 4728
  jobMeanMs: 2792
  jobRatio: 6.8
