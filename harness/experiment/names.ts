/** The names that an experiment may use for what a run measures and diagnoses. */

export const KIND_NAMES = ['http', 'jobs', 'queue', 'schedule'] as const;
export type KindName = (typeof KIND_NAMES)[number];

/** These kinds run no program, so they always run in the simulated world. */
export const isModel = (kind: KindName | undefined): boolean => kind === 'queue' || kind === 'schedule';

/** Every unit of work ends in exactly one of these, the best of which comes first. Each is also a metric. */
export const OUTCOMES_OF = {
  http: ['answered', 'rejected', 'dropped'],
  jobs: ['completed', 'duplicated', 'failed', 'cancelled', 'stuck', 'lost'],
  queue: ['delivered', 'deadLettered', 'expired'],
  schedule: ['onTarget', 'offTarget', 'skipped', 'missed'],
} as const satisfies Record<KindName, readonly string[]>;
export type OutcomeOf<Kind extends KindName = KindName> = (typeof OUTCOMES_OF)[Kind][number];

export const RESTART_METRICS = ['restarts', 'restartDelayMs', 'gaveUp'] as const;
export const PROCESS_METRICS = [
  ...RESTART_METRICS,
  'memoryKills',
  'graceKills',
  'livenessKills',
  'peakRssMiB',
] as const;

export const METRICS_OF = {
  http: [
    'sent',
    ...OUTCOMES_OF.http,
    ...PROCESS_METRICS,
    'peakReportedMiB',
    'evicted',
    'downtimeMs',
    'stopMs',
    'latencyP50Ms',
    'latencyP99Ms',
    'sendLagP99Ms',
    'retries',
    'recovered',
    'leastReady',
    'deployMs',
  ],
  jobs: ['items', ...OUTCOMES_OF.jobs, 'redone', 'recoveryMs', ...PROCESS_METRICS, 'stopMs'],
  queue: [
    'messages',
    ...OUTCOMES_OF.queue,
    'missing',
    'enqueueMs',
    'returnMs',
    'visibleMs',
    'transitMs',
    'queuedMs',
    'peakBacklog',
    'consumerCalls',
    'consumerStartMs',
    'consumerMs',
    'retryCalls',
    'redelivered',
    'duplicates',
    'keys',
    'staleKeys',
    'putBackWrites',
    'copyWrites',
    'restored',
    'bufferedKeys',
    'stateWrites',
    'bufferWaitMs',
    'sequenceChecks',
    ...RESTART_METRICS,
  ],
  schedule: [
    'runs',
    ...OUTCOMES_OF.schedule,
    'doubled',
    'dueWhileDown',
    'caughtUp',
    'localTimes',
    'sitesOnTime',
    'triggersNeeded',
    'triggersAllYear',
    'driftSiteDays',
    'offTargetDays',
    'daysWithoutTarget',
    'daysWithoutRun',
    'daysWithTwoRuns',
    'jobMinMs',
    'jobMaxMs',
    'jobMeanMs',
    'jobRatio',
  ],
} as const satisfies Record<KindName, readonly string[]>;
export type MetricName<Kind extends KindName = KindName> = (typeof METRICS_OF)[Kind][number];

/** What the names of a user's own metrics begin with, so that none can clash with one that we add later. */
export const INSPECTED = 'inspected.';
/** The same for the metrics of one site, as in `sites.west.enqueueMs`. */
export const OF_SITES = 'sites.';

export const SIGNALS = [
  'SIGTERM',
  'SIGINT',
  'SIGQUIT',
  'SIGHUP',
  'SIGUSR1',
  'SIGUSR2',
  'SIGWINCH',
  'SIGABRT',
  'SIGKILL',
  'SIGSTOP',
  'SIGCONT',
] as const;
export type Signal = (typeof SIGNALS)[number];

export const TARGETS = ['main', 'listener', 'children', 'tree'] as const;
export type Target = (typeof TARGETS)[number];
