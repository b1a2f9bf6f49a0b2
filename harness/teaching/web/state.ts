import { LANGUAGES, type Language } from '../../core/primitives/label.js';
import { metricAmountOf } from '../../core/primitives/units.js';
import type { ControlValue, PlayedExperiment, Playground } from '../playground/playground.js';

/** What the page shows. All of it lives in the address, so that a link shares it. */
export interface State {
  readonly experiment: PlayedExperiment;
  /** The index of each control's value. */
  readonly chosen: readonly number[];
  readonly language: Language;
  readonly predict: boolean;
}

/** What the address lacks, or the page does not have, takes its first value. */
export function readState(hash: string, playground: Playground): State {
  const parameters = new URLSearchParams(hash.slice(1));
  const { experiments } = playground;
  const experiment =
    experiments.find(({ name }) => name === parameters.get('experiment')) ?? (experiments[0] as PlayedExperiment);
  const chosen = experiment.controls.map(({ key, values, initial }) => {
    const asked = parameters.get(key);
    const amount = metricAmountOf(asked ?? '') ?? Number.NaN;
    const index = values.findIndex(({ text }) => text === asked || metricAmountOf(text) === amount);
    return index < 0 ? initial : index;
  });
  return {
    experiment,
    chosen,
    language: LANGUAGES.find((tag) => tag === parameters.get('locale')) ?? playground.language,
    predict: parameters.has('predict') ? parameters.get('predict') === '1' : playground.predict,
  };
}

export function hashOf(state: State): string {
  const { experiment, language, predict } = state;
  const settings = chosenValues(state).map(([key, { text }]) => [key, text]);
  return `#${new URLSearchParams([['experiment', experiment.name], ...settings, ['locale', language], ['predict', predict ? '1' : '0']])}`;
}

export function chosenValues({ experiment, chosen }: State): [key: string, value: ControlValue][] {
  return experiment.controls.map(({ key, values }, index) => [key, values[chosen[index] ?? 0] as ControlValue]);
}
