/** Pieces of made-up histories. */

import { History } from '#harness/core/history/history';
import { decide } from '#harness/judge/decide';
import { describe } from '#harness/judge/describe';
import { evaluate } from '#harness/kinds/experiment/evaluate';
import { experimentOf } from './experiment.js';

export const starts = (atMs, readyMs, generation = 1) => [
  { type: 'spawned', atMs, generation, pid: 100 + generation },
  ...(readyMs === undefined ? [] : ['listening', 'ready'].map((type) => ({ type, atMs: readyMs, generation }))),
];

/** `end` is a status, or the cause of a drop. */
export function request(id, atMs, endedMs, end, extra = {}) {
  const type = typeof end === 'string' ? 'dropped' : end < 300 ? 'answered' : 'rejected';
  const how = typeof end === 'string' ? { cause: end } : { status: end };
  return [
    { type: 'sent', atMs, id, phase: 0, plannedMs: atMs },
    { type, atMs: endedMs, id, writtenMs: end === 'refused' ? undefined : atMs, ...how, ...extra },
  ];
}

const surveyed = (atMs, moment, seen = {}) => ({
  type: 'surveyed',
  atMs,
  moment,
  processes: [],
  otherPorts: [],
  stages: {},
  idleConnections: 0,
  timeWait: 0,
  ...seen,
});

export const signalled = (atMs, signal, reason, generation = 1) => ({
  type: 'signalled',
  atMs,
  generation,
  signal,
  target: 'main',
  reason,
  pids: [100 + generation],
});

export const stops = (atMs, stages = {}) => [
  { type: 'stopping', atMs, generation: 1, reason: 'stop' },
  surveyed(atMs, 'signal', { stages }),
  signalled(atMs, 'SIGTERM', 'stop'),
];

export const exits = (atMs, how, generation = 1) => ({
  type: 'exited',
  atMs,
  generation,
  code: typeof how === 'number' ? how : null,
  signal: typeof how === 'number' ? null : how,
});

export const decided = (atMs, delayMs, generation = 1) => ({
  type: 'decided',
  atMs,
  generation,
  ...(delayMs === 'give-up' ? { decision: delayMs } : { decision: 'restart', delayMs }),
});

export const ends = (atMs, reason = 'complete') => ({ type: 'ended', atMs, reason });

/** Judges the pieces, in order of time, as a real run of an experiment with these settings. */
export function judged(pieces, settings = {}, policy = {}) {
  const opening = [
    { type: 'began', atMs: 0, version: 1, world: 'real' },
    { type: 'phase-began', atMs: 0, phase: 0 },
  ];
  const events = [...opening, ...pieces.flat(2)].sort((a, b) => a.atMs - b.atMs);
  const experiment = experimentOf(
    settings.kind ? settings : { worker: { fixture: {} }, load: { burst: 1 }, ...settings },
  );
  const history = new History();
  for (const event of events) history.add(event);
  const { judgement, attempt } = evaluate(experiment, history, { expectations: true, ...policy });
  attempts.set(judgement, attempt);
  return judgement;
}

const attempts = new WeakMap();
export const attemptOf = (judgement) => attempts.get(judgement);

/** The decision on what `judged` gave, as attempts at one run. The verdict is `again` if another is due. */
export function afterAttempts(judgements, policy = {}) {
  const all = judgements.map(attemptOf);
  const { verdict, reasonCode, because, retry } = decide(all.slice(0, -1), all.at(-1), policy);
  return { verdict: retry ? 'again' : verdict, reasonCode, reason: describe(because) };
}
