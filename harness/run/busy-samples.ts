/** What `accept` can take from runs on a busy machine. */

import type { Experiment } from '../experiment/experiment.js';
import type { Judgement } from '../experiment/result.js';
import { unsteadyMetrics } from '../judge/baseline/accept.js';
import { gateOf } from '../judge/baseline/tolerance.js';
import { WHILE_RESTARTING } from '../judge/loss-group.js';
import { isMeasuredTime, type Metrics } from '../judge/metric.js';
import { pluralise } from '../primitives/format.js';
import { valueAt } from '../primitives/key-path.js';
import { toTenth } from '../primitives/statistics.js';
import type { OnBusyPass } from './retry.js';
import { isStretchable } from './stretch.js';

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
];
/** These do too, if the worker crashes after so many answers. */
const OF_RESTARTS = ['restarts', 'restartDelayMs'];

export const isCalm = ({ disturbance, stretch }: Judgement): boolean => disturbance.state !== 'disturbed' && !stretch;

/** The counts of a busy run are taken from a stretched attempt, or else from two attempts that agree. */
export function onBusyPassOf(experiment: Experiment): OnBusyPass {
  if (isStretchable(experiment)) return 'retry';
  return {
    sameCounts: (a, b) =>
      unsteadyMetrics(experiment, 'real', [a.metrics, b.metrics], countsOfSlowRestart(experiment, [a, b])).length === 0,
  };
}

/** A process starts too slowly in a busy run and too fast in a stretched one, so what its start cost is no exact count. */
export function countsOfSlowRestart(experiment: Experiment, attempts: readonly Judgement[]): string[] {
  const lostToRestart = (attempt: Judgement): boolean =>
    !isCalm(attempt) && attempt.losses.some(({ fellTo }) => WHILE_RESTARTING.includes(fellTo));
  if (!attempts.some(lostToRestart)) return [];
  const valuesOf = (metric: string): Set<unknown> => new Set(attempts.map(({ metrics }) => metrics[metric] ?? 0));
  return [
    ...OF_OUTCOMES.filter((metric) => attempts.some(({ metrics }) => metrics[metric])),
    ...OF_RESTARTS.filter((metric) => valuesOf(metric).size > 1),
  ].filter((metric) => isOpen(metric, experiment));
}

/** What two busy runs can both owe to the machine. Such a count is trusted only where `expect` or `varies` covers it. */
export function doubtfulCount(experiment: Experiment, result: Judgement): string | undefined {
  const { disturbance, stretch, metrics } = result;
  if (stretch || isCalm(result)) return undefined;
  const isDoubtful = (metric: string): boolean => Boolean(metrics[metric]) && isOpen(metric, experiment);
  if (disturbance.doubtfulLosses && ['dropped', 'rejected'].some(isDoubtful))
    return pluralise(disturbance.doubtfulLosses, 'lost request');
  return ['graceKills', 'livenessKills'].find(isDoubtful);
}

/** A signal that the harness sent late shortens what is timed from it, so each time is also sampled with that delay added. */
export function rangeSamplesOf({ definition }: Experiment, attempts: readonly Judgement[]): Metrics[] {
  return attempts.flatMap(({ metrics, disturbance: { lagMs } }) => {
    const times = Object.entries(metrics).filter(([name, value]) => value && isMeasuredTime(name, definition.metrics));
    return [metrics, Object.fromEntries(times.map(([name, value]) => [name, toTenth(Number(value) + lagMs)]))];
  });
}

const isOpen = (metric: string, experiment: Experiment): boolean =>
  gateOf(metric, experiment, 'real') === 'exact' &&
  typeof valueAt(experiment.settings, ['expect', metric]) !== 'number';
