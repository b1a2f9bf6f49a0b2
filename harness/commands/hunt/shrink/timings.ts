/** Moves a failure's faults to earlier or steadier cues. */

import { dequal } from 'dequal';
import { ms } from '../../../core/primitives/amounts.js';
import { sightingsIn, timingsAt } from '../cues.js';
import type { Cue, TimedFault, Timing } from '../schedule.js';
import type { ActedFault, Trial } from '../trial.js';
import type { Shrinking } from './shrinking.js';

/** How far a wait is moved to find the middle of a window. A deploy's signal waits for a start, whose length varies. */
const NUDGE_MS = { ofDeploy: 16, ofOthers: 5 } as const;
const STEADY_RUNS = 3;

/** A line that the faults themselves bring out has a lower count when there are fewer of them. */
export function atFirstLogLines(faults: readonly TimedFault[], trial: Trial): TimedFault[] {
  return faults.map((fault) => (fault.cue.on === 'log' ? { ...fault, count: firstCountOf(fault.cue, trial) } : fault));
}

/** For each freeze with a fault during it: the faults without that freeze, and with that fault at the freeze's timing. */
export function inPlaceOfFreezes(faults: readonly ActedFault[]): TimedFault[][] {
  return faults.flatMap((freeze, index) => {
    const next = faults[index + 1];
    if (freeze.action.do !== 'freeze' || !next || next.firedMs > freeze.firedMs + ms(freeze.action.for ?? '0'))
      return [];
    return [faults.toSpliced(index, 2, { ...freeze, action: next.action })];
  });
}

/** Ties a fault to another cue that came just before it: the likeliest has rank 0. */
function retied(fault: ActedFault, { run }: Trial, rank: number): TimedFault {
  const timing = timingsAt(fault.firedMs, run.history)[rank];
  return timing ? { action: fault.action, cue: timing.cue, count: timing.count, afterMs: timing.afterMs } : fault;
}

export const withLastRetied = (faults: readonly ActedFault[], trial: Trial, rank: number): TimedFault[] =>
  faults.map((fault, index) => (index === faults.length - 1 ? retied(fault, trial, rank) : fault));

/** A window that a log line announces most likely opens with that line, and a wait may be at its far edge. */
export function withoutLastWait(faults: readonly TimedFault[]): TimedFault[][] {
  const last = faults.at(-1);
  return last?.cue.on === 'log' ? [faults.with(-1, { ...last, afterMs: 0 })] : [];
}

function firstCountOf(cue: Cue, { run }: Trial): number {
  return sightingsIn(run.history).find((sighting) => dequal(sighting.cue, cue))?.firstCount ?? 1;
}

/** An event keeps its place in the work on a slower machine, and a time does not. Early faults let the load be short. */
export async function earliestCues(shrinking: Shrinking): Promise<void> {
  const faults = (): readonly ActedFault[] => shrinking.best.schedule.faults;
  const onEvents = faults().map((fault) => (fault.cue.on === 'load' ? retied(fault, shrinking.best, 0) : fault));
  await shrinking.takeFirst([onEvents], 2);
  const [first] = faults();
  if (!first) return;
  // Faults on one cue move together, and so keep their distance.
  const moved = (move: (fault: TimedFault) => Partial<Timing>): TimedFault[] =>
    faults().map((fault) =>
      dequal([fault.cue, fault.count], [first.cue, first.count]) ? { ...fault, ...move(fault) } : fault,
    );
  const lowest = firstCountOf(first.cue, shrinking.best);
  const earlier =
    first.cue.on === 'load'
      ? [0.9, 0.5].map((share) => moved(({ afterMs }) => ({ afterMs: afterMs - Math.round(first.afterMs * share) })))
      : [lowest, Math.ceil((lowest + first.count) / 2)].map((count) => moved(() => ({ count })));
  await shrinking.takeFirst(earlier);
}

/** For a failure that does not always repeat: another cue, or a wait nearer to the middle of the window. */
export function steadierTiming(shrinking: Shrinking): Promise<boolean> {
  const { best } = shrinking;
  const { faults } = best.schedule;
  const moved = nudged(faults, faults.length - 1, [1, -1, 3, -3]);
  return shrinking.takeFirst(
    [...moved.slice(0, 2), withLastRetied(faults, best, 0), ...moved.slice(2), withLastRetied(faults, best, 1)],
    STEADY_RUNS,
  );
}

/** The faults with one of them moved, by each of these numbers of steps. */
export function nudged(faults: readonly TimedFault[], index: number, steps: readonly number[]): TimedFault[][] {
  const fault = faults[index];
  const stepMs = fault?.action.do === 'deploy' ? NUDGE_MS.ofDeploy : NUDGE_MS.ofOthers;
  return fault
    ? steps.map((step) => faults.with(index, { ...fault, afterMs: Math.max(0, fault.afterMs + step * stepMs) }))
    : [];
}
