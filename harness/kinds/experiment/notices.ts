import { expectationsThatCannotFail } from '../../judge/cannot-fail.js';
import type { Experiment } from './experiment.js';
import { shown } from './shown.js';

/** What may be a mistake in an experiment that is valid. */
export const noticesOnSettings = (experiment: Experiment, findingsNotTried?: readonly string[]): string[] => [
  ...(experiment.definition.notices?.(shown(experiment).settings) ?? []),
  ...expectationsThatCannotFail(experiment, findingsNotTried),
];
