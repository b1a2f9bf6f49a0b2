import type { Counterexample } from '../../../kinds/experiment/hunt-summary.js';
import type { Trial } from '../trial.js';
import type { Trials } from '../trials.js';
import { fewestFaults } from './fewest-faults.js';
import { lightestLoad, shortestLoad } from './least-load.js';
import { Shrinking } from './shrinking.js';
import { earliestCues, steadierTiming } from './timings.js';

const REPEATS = 10;
/** A failure that misses one of its first runs is given a steadier timing, and counted afresh. */
const FIRST_REPEATS = 4;

export type ShrunkFailure = Pick<Counterexample, 'repeats' | 'shrunk'> & { readonly trial: Trial };

export async function shrink(trials: Trials, found: Trial, onRepeating: () => void): Promise<ShrunkFailure> {
  const shrinking = new Shrinking(trials, found);
  // A load that can be halved at once makes every later run shorter.
  await shortestLoad(shrinking, 0.5);
  for (const step of [fewestFaults, earliestCues, shortestLoad, lightestLoad]) await step(shrinking);
  const shrunk = shrinking.isComplete;
  onRepeating();
  const repeats = { failed: 0, of: 0 };
  const repeatUpTo = async (most: number): Promise<void> => {
    for (let runs = repeats.of; runs < most && trials.hasTimeFor(1); runs++) {
      const trial = await trials.run(shrinking.best.schedule);
      if (!trial) return;
      repeats.of++;
      repeats.failed += Number(shrinking.failsAlike(trial));
    }
  };
  await repeatUpTo(shrinking.isExact ? 1 : FIRST_REPEATS);
  if (repeats.failed < repeats.of && (await steadierTiming(shrinking))) Object.assign(repeats, { failed: 0, of: 0 });
  if (!shrinking.isExact) await repeatUpTo(REPEATS);
  return { trial: shrinking.best, repeats, shrunk };
}
