import type { Cause, Stage } from '../core/history/events.js';

/** Each cause that a loss can be blamed on, with its wording in a sentence. */
export const FELL_TO = {
  starting: 'while the worker was starting',
  'failed-start': 'while the worker was failing to start',
  'restart-delay': 'during the restart delay',
  'gave-up': 'after the supervisor gave up',
  down: 'after the worker had exited',
  unrouted: 'while no replica was ready',
  'tree-kill': 'when the main process exited and took its descendants with it',
  crash: 'when the worker exited by itself',
  kill: 'when the worker was killed',
  'power-loss': 'when the power loss came',
  signal: 'after a signal was sent to the worker',
  run: "after a fault's command had begun",
  'memory-kill': 'when the worker was killed for its memory',
  stop: 'as the worker acted on its stop signal',
  'grace-kill': 'when the grace ran out and SIGKILL ended the worker',
  freeze: 'while the worker was frozen',
  hang: 'by a worker that was failing its liveness probe',
  'service-stop': 'when the service was stopped',
  'service-kill': 'when the service was killed',
  'service-freeze': 'while the service was frozen',
  'service-signal': 'after a signal was sent to the service',
  'service-cut': 'when the connection to the service was cut',
  'service-stall': 'while the connection to the service was stalled',
  'service-back': 'after the service was back',
  'state-lost': 'after a fault in mid-flow',
  none: 'while the worker was up, with no fault to blame',
} as const;

export type FellTo = keyof typeof FELL_TO;

export const WHILE_RESTARTING: readonly FellTo[] = ['starting', 'failed-start', 'restart-delay', 'unrouted'];

export interface Blame {
  readonly fellTo: FellTo;
  /** The service that `fellTo` speaks of. */
  readonly service?: string;
}

export const describeBlame = ({ fellTo, service }: Blame): string =>
  FELL_TO[fellTo].replace('the service', (words) => `${words} ${service}`);

/** A write can be lost long after its answer, when the worker need not have been up. */
export const describeWriteBlame = (blame: Blame): string =>
  blame.fellTo === 'none' ? 'with no fault to blame' : describeBlame(blame);

/** Losses that differ only in generation and time. */
export interface LossGroup extends Blame {
  readonly count: number;
  readonly outcome: 'rejected' | 'dropped';
  readonly cause?: Cause;
  readonly status?: number;
  readonly stage?: Stage;
}
