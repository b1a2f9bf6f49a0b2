/** What `accept` can take from runs on a busy machine. */

import { pluralise } from '../../core/primitives/format.js';
import { valueAt } from '../../core/primitives/key-path.js';
import { toTenth } from '../../core/primitives/statistics.js';
import type { Observations } from '../assessment.js';
import type { JudgedExperiment } from '../judged-experiment.js';
import { WHILE_RESTARTING } from '../loss-group.js';
import { isMeasuredTime, type Metrics } from '../metric.js';
import { gateOf } from './tolerance.js';

type Sample = Pick<Observations, 'metrics' | 'losses' | 'disturbance'> & { readonly stretch?: number };

/** These follow from how many requests fall into a restart. */
const OF_OUTCOMES = [
  'answered',
  'rejected',
  'dropped',
  'retries',
  'recovered',
  'writesKept',
  'writesLost',
  'writesRepeated',
  'writesUnconfirmed',
  'writesFailed',
  'writesUnknown',
];
/** These do too, if the worker crashes after so many answers. */
const OF_RESTARTS = ['restarts', 'restartDelayMs'];

export const isCalm = ({ disturbance, stretch }: Sample): boolean => disturbance.state !== 'disturbed' && !stretch;

/** The exact metrics that two attempts must agree on, where no stretched attempt can give them. */
export function countsToRepeat(experiment: JudgedExperiment, sample: Sample): Metrics {
  const varies = lostToRestart(sample) ? [...OF_OUTCOMES, ...OF_RESTARTS] : [];
  return Object.fromEntries(
    Object.entries(sample.metrics).filter(([metric]) => gateOf(metric, experiment, 'real', varies) === 'exact'),
  );
}

const lostToRestart = (sample: Sample): boolean =>
  !isCalm(sample) && sample.losses.some(({ fellTo }) => WHILE_RESTARTING.includes(fellTo));

/** A process starts too slowly in a busy run and too fast in a stretched one, so what its start cost is no exact count. */
export function countsOfSlowRestart(experiment: JudgedExperiment, attempts: readonly Sample[]): string[] {
  if (!attempts.some(lostToRestart)) return [];
  const valuesOf = (metric: string): Set<unknown> => new Set(attempts.map(({ metrics }) => metrics[metric] ?? 0));
  return [
    ...OF_OUTCOMES.filter((metric) => attempts.some(({ metrics }) => metrics[metric])),
    ...OF_RESTARTS.filter((metric) => valuesOf(metric).size > 1),
  ].filter((metric) => isOpen(metric, experiment));
}

/** What two busy runs can both owe to the machine. Such a count is trusted only where `expect` or `varies` covers it. */
export function doubtfulCount(experiment: JudgedExperiment, result: Sample): string | undefined {
  const { disturbance, stretch, metrics } = result;
  if (stretch || isCalm(result)) return undefined;
  const isDoubtful = (metric: string): boolean => Boolean(metrics[metric]) && isOpen(metric, experiment);
  if (disturbance.doubtfulLosses && ['dropped', 'rejected'].some(isDoubtful))
    return pluralise(disturbance.doubtfulLosses, 'lost request');
  return ['graceKills', 'livenessKills'].find(isDoubtful);
}

/** A signal that the harness sent late shortens what is timed from it, so each time is also sampled with that delay added. */
export function rangeSamplesOf({ definition }: JudgedExperiment, attempts: readonly Sample[]): Metrics[] {
  return attempts.flatMap(({ metrics, disturbance: { lagMs } }) => {
    const times = Object.entries(metrics).filter(([name, value]) => value && isMeasuredTime(name, definition.metrics));
    return [metrics, Object.fromEntries(times.map(([name, value]) => [name, toTenth(Number(value) + lagMs)]))];
  });
}

const isOpen = (metric: string, experiment: JudgedExperiment): boolean =>
  gateOf(metric, experiment, 'real') === 'exact' &&
  typeof valueAt(experiment.settings, ['expect', metric]) !== 'number';
