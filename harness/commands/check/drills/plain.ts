import { runtimeIn } from '../../../core/history/generation.js';
import { highest } from '../../../core/primitives/statistics.js';
import type { Run } from '../../run/attempt.js';
import type { Drill } from '../drill.js';
import { closedHalfSent, found, foundNothingUnderWay, isDisturbed } from '../run-outcome.js';
import { SLOW_ROUTE_MS } from '../slow-routes.js';
import { AIM_AGAIN } from './shared/follow-ups.js';
import { busyBurst, faultMidBurst, STOP } from './shared/parts.js';

/** A server that lives on for this long after it has closed its connections closed them by choice. */
const OUTLIVES_MS = 50;

export const plain: Drill = {
  name: 'plain',
  description: 'The stop signal, with six requests under way on fresh connections.',
  needsWork: true,
  isOrdinaryStop: true,
  spec: (timings) => ({ load: [busyBurst(timings)], faults: [faultMidBurst(timings, STOP)] }),
  followUps: [
    ...AIM_AGAIN,
    {
      when: ({ run, timings }) => timings.aim === 'at-work' && refusedWhatItHadRead(run),
      change: { awaitsSettling: true },
    },
    {
      when: ({ run }) => closedHalfSent(run),
      change: { aim: 'frozen' },
      keepsFirst: (halfSent, frozen) =>
        frozen !== undefined && frozen.result.verdict !== 'fail' && !showsDrain(halfSent, frozen),
    },
  ],
  learn: ({ run, timings }) => ({
    ...timings,
    stopMs: run.result.metrics.stopMs ?? timings.stopMs,
    neverExits: found(run, 'never-exits'),
  }),
  rulesOut({ needsWork }, { run, timings }) {
    if (!needsWork || !(foundNothingUnderWay(run) || closedHalfSent(run) || timings.aim === 'frozen')) return undefined;
    return timings.workMs >= SLOW_ROUTE_MS && isDisturbed(run)
      ? 'the machine was too busy to catch a request under way'
      : 'no request could be caught under way; give --path a slower route';
  },
  notTried: ({ generations }, { load, worker }) => [
    load[0]?.request.holdBackMs !== undefined &&
      `a handler that is at work during the signal: requests ${generations[0]?.signalsFor?.freeze ? 'came together with it' : 'were held half sent'} instead (--path to a slower route)`,
    worker.ready.http === undefined && 'readiness during the stop (--ready PATH)',
  ],
};

/**
 * A server that exits at once also answers every request that is over before it sees the signal. So it must have shown
 * an orderly stop as well: it outlived its connections, or it raised the signal again at the end.
 */
function showsDrain(halfSent: Run, { result, history }: Run): boolean {
  // From one run to the next, Go 1.26 answers or closes a request that comes together with the signal.
  if (result.verdict !== 'pass' || result.losses.length > 0 || runtimeIn(history) === 'Go') return false;
  const lastEndMs = highest(halfSent.history.requests.map(({ endedMs }) => endedMs)) ?? Infinity;
  const exitMs = halfSent.history.generations[0]?.exit?.atMs ?? 0;
  return exitMs - lastEndMs >= OUTLIVES_MS || Boolean(history.generations[0]?.exit?.signal);
}

/** A correct server may refuse a request that it read just before the signal. One that abandons its work looks the same. */
const refusedWhatItHadRead = ({ result }: Run): boolean =>
  result.verdict === 'pass' && result.losses.some(({ outcome, stage }) => outcome === 'rejected' && stage === 'read');
