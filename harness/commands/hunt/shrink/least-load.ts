import { ms } from '../../../core/primitives/amounts.js';
import { isMapping, writeKeyPath } from '../../../core/primitives/key-path.js';
import { amountOf, DURATION, RATE, writeQuantity } from '../../../core/primitives/units.js';
import { phasePath } from '../../../engine/load/plan.js';
import type { PhaseSettings } from '../../../engine/load/schema.js';
import type { Goal } from '../goal.js';
import type { Shrinking } from './shrinking.js';

/** The load goes on this long after the last fault, so that the fault still comes on a slower machine. */
const AFTER_LAST_FAULT_MS = 200;

/** Cuts the load after the last fault, if no more than `mostKept` of it is then left. */
export async function shortestLoad(shrinking: Shrinking, mostKept = 1): Promise<void> {
  for (const [index, { duration, requests, interval }] of phasesOf(shrinking).entries()) {
    const { schedule, run } = shrinking.best;
    const beganMs = run.history.all('phase-began').find(({ phase }) => phase === index)?.atMs ?? 0;
    const neededMs = Math.max(0, (schedule.faults.at(-1)?.firedMs ?? 0) - beganMs) + AFTER_LAST_FAULT_MS;
    for (const lengthMs of [neededMs, 2 * neededMs].map((each) => Math.ceil(each / 100) * 100)) {
      const fewer = Math.ceil(lengthMs / ms(interval ?? '1ms'));
      const isShorter = duration && lengthMs < mostKept * ms(duration);
      if (isShorter && (await change(shrinking, index, 'duration', writeQuantity(lengthMs, DURATION)))) break;
      if (
        requests &&
        interval &&
        fewer < mostKept * requests &&
        (await change(shrinking, index, 'requests', `${fewer}`))
      )
        break;
    }
  }
}

/** Halves each burst and rate for as long as the failure stays. */
export async function lightestLoad(shrinking: Shrinking): Promise<void> {
  for (const [index, { burst, rate }] of phasesOf(shrinking).entries()) {
    for (let size = burst ?? 1; size > 1; ) {
      size = Math.floor(size / 2);
      if (!(await change(shrinking, index, 'burst', `${size}`))) break;
    }
    for (let perSecond = rate ? amountOf(rate, RATE) / 3600 : 1; perSecond >= 20; ) {
      perSecond = Math.floor(perSecond / 2);
      if (!(await change(shrinking, index, 'rate', `${perSecond}/s`))) break;
    }
  }
}

/** The enqueue command decides the items of jobs. A goal such as answered=300 holds for the whole load only. */
const phasesOf = ({ trials: { experiment }, best }: Shrinking): PhaseSettings[] =>
  experiment.kind !== 'http' || countsLoad(best.schedule.goal) ? [] : [experiment.settings.load].flat();

async function change(shrinking: Shrinking, phase: number, name: string, value: string): Promise<boolean> {
  const { settings } = shrinking.best.schedule;
  const key = writeKeyPath([...phasePath(shrinking.trials.experiment.settings, phase), name]);
  return settings[key] === value || shrinking.take({ settings: { ...settings, [key]: value } });
}

const countsLoad = (goal: Goal): boolean =>
  Object.entries(goal).some(([name, wanted]) => name !== 'findings' && (isMapping(wanted) ? wanted.min : wanted));
