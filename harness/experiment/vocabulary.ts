/** The names that an experiment may use for what a run measures and diagnoses. */

export const METRIC_NAMES = [
  'sent',
  'answered',
  'rejected',
  'dropped',
  'restarts',
  'restartDelayMs',
  'gaveUp',
  'memoryKills',
  'graceKills',
  'livenessKills',
  'peakRssMiB',
  'peakReportedMiB',
  'evicted',
  'downtimeMs',
  'stopMs',
  'latencyP50Ms',
  'latencyP99Ms',
  'sendLagP99Ms',
] as const;
export type MetricName = (typeof METRIC_NAMES)[number];

export const FINDING_CODES = [
  'backoff-cost',
  'restart-storm',
  'gave-up',
  'memory-kill',
  'silent-eviction',
  'grace-too-short',
  'in-flight-lost',
  'worker-hung',
  'response-truncated',
  'errors-while-draining',
  'backlog-reset',
  'idle-connection-blocks-exit',
  'stream-blocks-exit',
  'never-exits',
  'signal-not-forwarded',
  'orphan-left',
  'second-signal-kills',
  'keep-alive-reset',
  'refused-while-routed',
  'ready-too-early',
  'fails-without-fault',
  'port-not-reusable',
  'crash-loop',
  'worker-replaced',
  'liveness-starved',
  'duplicate-effect',
  'close-race',
] as const;
export type FindingCode = (typeof FINDING_CODES)[number];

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

export const TARGETS = ['main', 'listener', 'tree'] as const;
export type Target = (typeof TARGETS)[number];
