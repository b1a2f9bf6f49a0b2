import type { Language } from '../../core/primitives/label.js';
import type { ControlValue, PlayedExperiment } from '../playground/playground.js';

/** What the page shows. It lives in the address, so that a link shares it. */
export interface State {
  readonly experiment: PlayedExperiment;
  /** The index of each control's value. */
  readonly chosen: readonly number[];
  readonly language: Language;
  readonly predict: boolean;
  /** What the link asked for and the page does not have. */
  readonly unmet: readonly (readonly [key: string, asked: string])[];
}

export function chosenValues({ experiment, chosen }: State): [key: string, value: ControlValue][] {
  return experiment.controls.map(({ key, values }, index) => [key, values[chosen[index] ?? 0] as ControlValue]);
}
