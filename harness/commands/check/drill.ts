import type { History } from '../../core/history/history.js';
import type { FindingCode, KnownFinding } from '../../kinds/experiment/names.js';
import type { CheckTarget } from './check-target.js';
import type { ServerTimings } from './server-timings.js';
import type { DrillSpec } from './target.js';

export interface Drill {
  readonly name: string;
  readonly description: string;
  /** For a drill that is not in the default set: the option that adds it. */
  readonly option?: { readonly key: keyof CheckTarget; readonly usage: string; readonly tries: string };
  /** Findings of earlier drills after which this one could only show their symptoms. */
  readonly skipAfter: readonly FindingCode[];
  /** The drill needs requests in flight, and can hold them open if the route is too fast. */
  readonly needsWork?: true;
  /** All that the drill is about, if that is so little. With these ignored, it is skipped. */
  readonly shows?: readonly FindingCode[];
  /** Why the drill cannot be run in the target's protocol. */
  unfitFor?(target: CheckTarget): string | undefined;
  /** Why the drill would say nothing about this server, given the histories of the control and of the drills since. */
  skipFor?(control: History, target: CheckTarget, later: readonly History[]): string | undefined;
  spec(timings: ServerTimings, target: CheckTarget): DrillSpec;
  /** Which of a run's findings are faults of the server. By default, all. */
  findings?(all: readonly KnownFinding[]): KnownFinding[];
}

export const NO_DRAIN: readonly FindingCode[] = [
  'in-flight-lost',
  'stream-lost-after-goaway',
  'response-truncated',
  'signal-not-forwarded',
  'grace-too-short',
  'never-exits',
];
export const HELD_OPEN: readonly FindingCode[] = ['signal-not-forwarded', 'never-exits'];
export const OUTCOMES = ['answered', 'rejected', 'dropped'];
export const STOP = { do: 'stop' };
/** A limit, so that a start which cannot succeed ends the drill. */
export const RESTART = { restart: { when: 'always', limit: 2 } };
