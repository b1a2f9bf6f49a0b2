import { minIndex } from 'd3-array';
import { LANGUAGES } from '../../core/primitives/label.js';
import { metricAmountOf } from '../../core/primitives/units.js';
import type { Control, PlayedExperiment, Playground } from '../playground/playground.js';
import { chosenValues, type State } from './state.js';

/** The state as the hash of the page's address. */

const OWN_KEYS = ['experiment', 'locale', 'predict'];

/** What the link lacks takes its first value. */
export function readState(hash: string, playground: Playground): State {
  const parameters = new URLSearchParams(hash.slice(1));
  const { experiments } = playground;
  const experiment =
    experiments.find(({ name }) => name === parameters.get('experiment')) ?? (experiments[0] as PlayedExperiment);
  const language = LANGUAGES.find((tag) => tag === parameters.get('locale')) ?? playground.language;
  const isMet = ([key, asked]: [string, string]): boolean => {
    if (key === 'experiment') return asked === experiment.name;
    if (key === 'locale') return asked === language;
    const control = experiment.controls.find((each) => each.key === key);
    return control ? exactIndex(control, asked) >= 0 : OWN_KEYS.includes(key);
  };
  return {
    experiment,
    chosen: experiment.controls.map((control) => nearestIndex(control, parameters.get(control.key))),
    language,
    predict: parameters.has('predict') ? parameters.get('predict') === '1' : playground.predict,
    unmet: [...parameters].filter((parameter) => !isMet(parameter)),
  };
}

export function hashOf(state: State): string {
  const { experiment, language, predict } = state;
  const settings = chosenValues(state).map(([key, { text }]) => [key, text]);
  return `#${new URLSearchParams([['experiment', experiment.name], ...settings, ['locale', language], ['predict', predict ? '1' : '0']])}`;
}

const amountOf = (text: string): number => metricAmountOf(text) ?? Number.NaN;

const exactIndex = ({ values }: Control, asked: string): number =>
  values.findIndex(({ text }) => text === asked || amountOf(text) === amountOf(asked));

function nearestIndex(control: Control, asked: string | null): number {
  if (asked === null) return control.initial;
  const exact = exactIndex(control, asked);
  const index = exact >= 0 ? exact : minIndex(control.values, ({ text }) => Math.abs(amountOf(text) - amountOf(asked)));
  return index < 0 ? control.initial : index;
}
