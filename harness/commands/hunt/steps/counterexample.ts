import type { Counterexample } from '../../../kinds/experiment/hunt-summary.js';
import type { HuntedExperiment } from '../goal.js';
import { changedSettings, faultSettings } from '../schedule.js';
import type { Trial } from '../trial.js';

/** A fix may remove the step, and the saved experiment must then still try something. */
export function counterexampleAtStep(experiment: HuntedExperiment, { schedule }: Trial): Counterexample {
  const faults = schedule.faults.map(({ cue, ...fault }) => ({
    ...fault,
    cue: cue.on === 'step' ? { ...cue, step: { ...cue.step, orNext: true } } : cue,
  }));
  return {
    faults: faults.map(faultSettings),
    settings: changedSettings(experiment, schedule),
    expect: schedule.goal,
    repeats: { failed: 1, of: 1 },
    shrunk: true,
    foundInTrial: 1,
  };
}
