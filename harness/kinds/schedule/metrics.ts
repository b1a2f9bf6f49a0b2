import type { Metric } from '../../judge/metric.js';

export const SCHEDULE_METRICS = {
  runs: { label: { en: 'Runs', tr: 'Koşumlar' }, better: 'neither' },
  onTarget: { label: { en: 'On target', tr: 'Hedefte' }, better: 'higher' },
  offTarget: { label: { en: 'Off target', tr: 'Hedef dışı' }, better: 'lower' },
  skipped: { label: { en: 'Skipped', tr: 'Atlanan' }, better: 'lower' },
  missed: { label: { en: 'Missed', tr: 'Kaçırılan' }, better: 'lower' },
  doubled: { label: { en: 'Doubled', tr: 'Çift koşan' }, better: 'lower' },
  dueWhileDown: { label: { en: 'Due while down', tr: 'Kesintiye denk gelen' }, better: 'lower' },
  caughtUp: { label: { en: 'Caught up', tr: 'Telafi edilen' }, better: 'neither' },
  localTimes: { label: { en: 'Local times', tr: 'Yerel saatler' }, better: 'lower' },
  sitesOnTime: { label: { en: 'Sites on time', tr: 'Zamanında olan saha' }, better: 'higher' },
  triggersNeeded: { label: { en: 'Triggers needed', tr: 'Gereken tetikleyici' }, better: 'lower' },
  triggersAllYear: { label: { en: 'Triggers, all year', tr: 'Yıl boyu tetikleyici' }, better: 'lower' },
  driftSiteDays: { label: { en: 'Site-days of drift', tr: 'Kayan saha-gün' }, better: 'lower' },
  offTargetDays: { label: { en: 'Site-days off target', tr: 'Hedef dışı saha-gün' }, better: 'lower' },
  daysWithoutTarget: { label: { en: 'Days without the target time', tr: 'Hedef saati olmayan gün' }, better: 'lower' },
  daysWithoutRun: { label: { en: 'Days with no run', tr: 'Koşumsuz gün' }, better: 'lower' },
  daysWithTwoRuns: { label: { en: 'Days with two runs', tr: 'İki koşumlu gün' }, better: 'lower' },
  jobMinMs: { label: { en: 'Job, least (ms)', tr: 'İş, en az (ms)' }, better: 'lower', varies: 'always' },
  jobMaxMs: { label: { en: 'Job, most (ms)', tr: 'İş, en çok (ms)' }, better: 'lower', varies: 'always' },
  jobMeanMs: { label: { en: 'Job, mean (ms)', tr: 'İş, ortalama (ms)' }, better: 'lower', varies: 'always' },
  jobRatio: { label: { en: 'Job, most to least', tr: 'İş, oran' }, better: 'lower', digits: 1 },
} satisfies Record<string, Metric>;

export const SCHEDULE_OUTCOMES = {
  onTarget: 'answered',
  offTarget: 'rejected',
  skipped: 'dropped',
  missed: 'dropped',
} as const;
