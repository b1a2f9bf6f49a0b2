import { withRangeListed } from '../../commands/search/range.js';
import { asText, grid } from '../../commands/search/sweep.js';
import { leavesOf, pathOfKey, valueAt } from '../../core/primitives/key-path.js';
import { metricAmountOf, splitQuantity } from '../../core/primitives/units.js';
import { nonDefaultSettings } from '../../judge/baseline/non-default-settings.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { SETTING_LABELS } from '../../output/timeline/locales/setting-labels.js';
import type { Control, ControlValue } from './playground.js';

/** About how many positions a slider has. */
const SLIDER_STEPS = 100;
const MOST_DEFAULT_CONTROLS = 4;
/** A default slider runs from a tenth of the experiment's own value to ten times that. */
const DEFAULT_SPREAD = 10;

const NOT_SET: ControlValue = { text: '', value: null };

/** Reads `key.path=LOW..HIGH` or `key.path=a,b,c`. The experiment's own value is one of the control's if it fits among them. */
export function readControl(variation: string, { settings }: Experiment): Control {
  const listed = withRangeListed(variation, SLIDER_STEPS);
  const points = grid([listed]);
  const [key = ''] = Object.keys(points[0]?.values ?? {});
  const given = points.map(
    ({ overrides, values }): ControlValue => ({ text: `${values[key]}`, value: overrides[0]?.value }),
  );
  const own = valueAt(settings, pathOfKey(key));
  const ownValue = own === undefined ? NOT_SET : { text: asText(own), value: own };
  const amountOf = ({ text }: ControlValue): number => metricAmountOf(text) ?? Number.NaN;
  const isOwn = (each: ControlValue): boolean => each.text === ownValue.text || amountOf(each) === amountOf(ownValue);
  if (listed === variation) {
    const values = given.some(isOwn) ? given : [ownValue, ...given];
    return { key, form: 'choice', values, initial: values.findIndex(isOwn) };
  }
  const above = given.findIndex((each) => amountOf(each) >= amountOf(ownValue));
  const values = above > 0 && !given.some(isOwn) ? given.toSpliced(above, 0, ownValue) : given;
  const isPastHigh = above < 0 && amountOf(ownValue) > 0;
  return { key, form: 'slider', values, initial: isPastHigh ? values.length - 1 : Math.max(0, above) };
}

/** The labelled settings that an experiment states. */
export function statedKeys(experiment: Experiment): string[] {
  const stated = nonDefaultSettings(experiment, 'simulated');
  return [...SETTING_LABELS.keys()].filter((key) => key in stated);
}

/** For an experiment that no `--vary` names: a range round each number that it states. */
export function defaultVariations(experiment: Experiment): string[] {
  const ranges = statedKeys(experiment).flatMap((key) => {
    const own = String(valueAt(experiment.settings, pathOfKey(key)));
    const { amount, unit } = splitQuantity(own) ?? { amount: Number(own), unit: '' };
    // A stated clock change has its own date, which another year would not meet.
    if (key === 'year' && leavesOf(experiment.settings).some(([path]) => path.includes('shift'))) return [];
    if (key === 'year') return `${key}=${amount - DEFAULT_SPREAD / 2}..${amount + DEFAULT_SPREAD / 2}`;
    return Number.isInteger(amount) && amount > 0
      ? `${key}=${Math.ceil(amount / DEFAULT_SPREAD)}${unit}..${amount * DEFAULT_SPREAD}${unit}`
      : [];
  });
  return ranges.slice(0, MOST_DEFAULT_CONTROLS);
}
