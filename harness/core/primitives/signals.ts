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

export const CATCHABLE_SIGNALS: readonly Signal[] = SIGNALS.filter((name) => name !== 'SIGKILL' && name !== 'SIGSTOP');

export const TARGETS = ['main', 'listener', 'children', 'tree'] as const;

/** `group`, the main process's process group, is a target only of the supervisor's stop. */
export type Target = (typeof TARGETS)[number] | 'group';
