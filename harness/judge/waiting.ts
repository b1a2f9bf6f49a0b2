/** Weighs the waiting that a busy machine caused against the margin by which a gate was missed. */

import type { History } from '../core/history/history.js';
import { between, firstFrom, lastUntil } from '../core/primitives/by-time.js';
import { memoise } from '../core/primitives/memoise.js';
import type { Span } from '../core/primitives/span.js';
import { highest } from '../core/primitives/statistics.js';

/** Waiting can cost more than itself: a thread that shares a core runs slower too. */
export const SAFETY_FACTOR = 2;
/** Where a time limit ran out, the true margin is unknown. It is taken to be this share of the limit. */
const SHARE_OF_LIMIT = 0.25;

export interface Margin extends Span {
  /** How much sooner things would have had to happen, within the span. */
  readonly marginMs: number;
  /** Names the span, as in "during the stop". */
  readonly during: string;
  /** The harness's own lateness cannot have caused the miss. */
  readonly workerOnly?: true;
}

/** What a miss rests on: the order of events, a margin in time, or something unknown. */
export type Basis = 'order' | Margin | undefined;

/** A forbidden finding, or a metric that is past one of its limits. `varies`: the limit is the end of a baseline's range. */
export type Miss =
  | { readonly found: string }
  | { readonly metric: string; readonly value: number; readonly limit: number; readonly varies?: boolean };

export interface Weighing {
  /** The machine cannot explain the miss. */
  readonly stands: boolean;
  /** For a miss that has a margin. */
  readonly margin?: Pick<Margin, 'marginMs' | 'during'> & { readonly waitedMs: number };
}

/** The margin of a worker that was given the whole span, and did not finish. */
export const limitRanOut = (fromMs: number, toMs: number, during: string): Margin => ({
  fromMs,
  toMs,
  marginMs: SHARE_OF_LIMIT * (toMs - fromMs),
  during,
  workerOnly: true,
});

export function weigh(basis: Basis, history: History): Weighing {
  if (typeof basis !== 'object') return { stands: basis === 'order' };
  const waited = waitedMs(history, basis);
  const { marginMs, during } = basis;
  return { stands: SAFETY_FACTOR * waited < marginMs, margin: { marginMs, during, waitedMs: waited } };
}

/** The most that the machine can have delayed the worker within the span, and the harness at its ends. */
function waitedMs(history: History, { fromMs, toMs, workerOnly }: Span & Pick<Margin, 'workerOnly'>): number {
  const totals = runningTotals(history);
  // A sample covers the time since the one before it.
  const [before, last] = [lastUntil(totals, fromMs), firstFrom(totals, toMs) ?? totals.at(-1)];
  const ofWorker = (last?.waitedMs ?? 0) - (before?.waitedMs ?? 0);
  if (workerOnly) return ofWorker;
  const lagsMs = between(history.all('lagged'), fromMs, last?.atMs ?? Infinity).map(({ lateMs }) => lateMs);
  const waitsMs = between(history.all('sampled'), fromMs, last?.atMs ?? Infinity).map(({ waitMs }) => waitMs);
  return ofWorker + (highest([...lagsMs, ...waitsMs]) ?? 0);
}

const runningTotals = memoise((history: History) => {
  const exitsMs = history.generations
    .flatMap(({ exit, upMs }) => (exit && upMs === undefined ? { atMs: exit.atMs } : []))
    .sort((a, b) => a.atMs - b.atMs);
  let [waitedMs, previousMs] = [0, 0];
  return history.all('sampled').map(({ atMs, workerWaitMs, stealMs, throttledMs = 0 }) => {
    // A process that exits takes its last counters with it. One that never served was at work, or waiting, until then.
    const unseen = (firstFrom(exitsMs, previousMs)?.atMs ?? Infinity) <= atMs;
    // A throttled thread's wait for a core may already include the throttling.
    waitedMs += Math.min(atMs - previousMs, unseen ? Infinity : Math.max(workerWaitMs, throttledMs) + stealMs);
    previousMs = atMs;
    return { atMs, waitedMs };
  });
});
