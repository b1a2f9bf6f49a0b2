import { ms } from '../../../core/primitives/amounts.js';
import { isMapping, writeKeyPath } from '../../../core/primitives/key-path.js';
import { amountOf, DURATION, RATE, writeQuantity } from '../../../core/primitives/units.js';
import { phasePath } from '../../../engine/load/plan.js';
import type { Goal } from '../goal.js';
import type { Shrinking } from './shrinking.js';

/** The load goes on this long after the last fault, so that the fault still comes on a slower machine. */
const AFTER_LAST_FAULT_MS = 200;

/** Cuts the load after the last fault, then halves each burst and rate for as long as the failure stays. */
export async function leastLoad(shrinking: Shrinking): Promise<void> {
  const { experiment } = shrinking.trials;
  // The enqueue command decides the items of jobs. A goal such as answered=300 holds for the whole load only.
  if (experiment.kind !== 'http' || countsLoad(shrinking.best.schedule.goal)) return;
  const phases = [experiment.settings.load].flat();
  const change = (key: string, value: string): Promise<boolean> =>
    shrinking.take({ settings: { ...shrinking.best.schedule.settings, [key]: value } });

  for (const [index, { duration, requests, interval, burst, rate }] of phases.entries()) {
    const keyOf = (name: string): string => writeKeyPath([...phasePath(experiment.settings, index), name]);
    const { schedule, run } = shrinking.best;
    const beganMs = run.history.all('phase-began').find(({ phase }) => phase === index)?.atMs ?? 0;
    const neededMs = Math.max(0, (schedule.faults.at(-1)?.firedMs ?? 0) - beganMs) + AFTER_LAST_FAULT_MS;
    for (const lengthMs of [neededMs, 2 * neededMs].map((each) => Math.ceil(each / 100) * 100)) {
      const fewer = Math.ceil(lengthMs / ms(interval ?? '1ms'));
      if (duration && lengthMs < ms(duration) && (await change(keyOf('duration'), writeQuantity(lengthMs, DURATION))))
        break;
      if (requests && fewer < requests && (await change(keyOf('requests'), `${fewer}`))) break;
    }
    for (let size = burst ?? 1; size > 1; ) {
      size = Math.floor(size / 2);
      if (!(await change(keyOf('burst'), `${size}`))) break;
    }
    for (let perSecond = rate ? amountOf(rate, RATE) / 3600 : 1; perSecond >= 20; ) {
      perSecond = Math.floor(perSecond / 2);
      if (!(await change(keyOf('rate'), `${perSecond}/s`))) break;
    }
  }
}

const countsLoad = (goal: Goal): boolean =>
  Object.entries(goal).some(([name, wanted]) => name !== 'findings' && (isMapping(wanted) ? wanted.min : wanted));
