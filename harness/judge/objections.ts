/** The first step of judging: a history and a policy give objections. */

import type { History } from '../core/history/history.js';
import type { Assessment } from './assessment.js';
import { type Comparison, compare } from './baseline/compare.js';
import { withTolerance } from './baseline/tolerance.js';
import { type GatedErrors, gateErrors } from './error-gate.js';
import { expectsFailure, failedExpectations } from './expectations.js';
import type { JudgedExperiment } from './judged-experiment.js';
import { type Objection, type OfHarness, ofType } from './objection.js';
import type { Policy } from './policy.js';
import { measuredMetrics, ofStretchedRun } from './stretched.js';
import { objectionsToUncomparedRows } from './uncompared-rows.js';
import { type Basis, weigh } from './waiting.js';

export interface Gated extends Pick<GatedErrors, 'acceptedBy'> {
  readonly objections: readonly Objection[];
  readonly comparison: Comparison | undefined;
  /** The names of the errors that the baseline accepts. */
  readonly inBaseline?: readonly string[];
}

export function objectionsTo(
  history: History,
  experiment: JudgedExperiment,
  assessment: Assessment,
  policy: Policy,
): Gated {
  const ofEvidence = assessment.objections.flatMap((each): Objection | [] => {
    if (each.type !== 'not-tried') return each;
    if (policy.randomFaults) return [];
    // An experiment that requires something to go wrong may have the crash in its plan.
    return each.targetCrashed && !expectsFailure(experiment, history.world)
      ? { ...each, code: 'trigger-prevented' }
      : each;
  });
  const { objections: ofPolicy, ...rest } =
    history.ending?.reason === 'complete'
      ? applyPolicy(history, experiment, assessment, policy)
      : { objections: [], comparison: undefined, acceptedBy: new Map() };
  const objections = [...unfinished(history), ...ofEvidence, ...ofPolicy];
  if (assessment.disturbance.state !== 'disturbed') return { ...rest, objections };

  const weighed = objections.map((objection) => {
    const basis = basisOf(objection, assessment);
    // Waiting is measured in real time, and the margins of a stretched run in the experiment's.
    return { ...objection, weighing: weigh(history.stretch && basis !== 'order' ? undefined : basis, history) };
  });
  return { ...rest, objections: weighed };
}

function unfinished(history: History): OfHarness[] {
  const { ending, endMs: afterMs } = history;
  const type = 'unfinished';
  if (!ending) return [{ type, code: 'cut-off', afterMs }];
  if ('detail' in ending) return [{ type, code: ending.reason, detail: ending.detail }];
  if (ending.reason === 'interrupted' || ending.reason === 'deadline') return [{ type, code: ending.reason, afterMs }];
  const unsendable = history.all('unsendable');
  return unsendable[0]
    ? [{ type, code: 'unsendable', requests: unsendable.length, systemCode: unsendable[0].code }]
    : [];
}

function applyPolicy(
  { world, stretch }: History,
  experiment: JudgedExperiment,
  assessment: Assessment,
  policy: Policy,
): Gated {
  const { metrics, findings } = assessment;
  const unproven = ofType(assessment.objections, 'unproven').flatMap(({ unjudged }) => unjudged);
  const unjudged = [
    ...unproven,
    ...(stretch ? measuredMetrics(experiment) : []),
    ...(policy.randomFaults ? Object.keys(metrics).filter((metric) => metrics[metric] === null) : []),
  ];
  const missed = policy.expectations ? failedExpectations(experiment, world, assessment, unjudged) : [];

  const { baseline } = policy;
  const compared = baseline && compare(baseline.stored, experiment, world, metrics, baseline.runner, baseline);
  const proven = compared && {
    ...compared,
    differences: compared.differences.filter(({ metric }) => !unproven.includes(metric)),
  };
  const comparison = proven && stretch ? ofStretchedRun(proven, experiment) : proven;

  // Invalid evidence shows no error for certain.
  const { errors = [] } = ofType(assessment.objections, 'invalid').length === 0 ? policy : {};
  const gated = findings.filter(({ code }) => errors === true || errors.includes(code));
  const { acceptedBy, unaccepted } = gateErrors(gated, experiment, world, baseline?.stored);

  const needsNoFault = ({ found, metric = '', limit }: (typeof missed)[number]): boolean =>
    found !== undefined || (limit === 0 && experiment.definition.metrics[metric]?.zeroUnless !== undefined);
  const objections: Objection[] = [
    ...missed.map((miss) => ({ type: 'miss' as const, miss, needsNoFault: needsNoFault(miss) })),
    ...(comparison?.differences ?? []).flatMap((difference) =>
      difference.regression ? { type: 'regression' as const, difference } : [],
    ),
    ...unaccepted.map((finding) => ({ type: 'error' as const, finding })),
    ...((baseline?.required && comparison?.notices) || []).map((notice) => ({
      type: 'weak-baseline' as const,
      notice,
    })),
    ...(baseline?.strict ? objectionsToUncomparedRows(assessment.invariants) : []),
  ];
  return { objections, comparison, acceptedBy, inBaseline: baseline?.stored?.[world]?.findings };
}

function basisOf(objection: Objection, { basisOf: ofMiss, metrics, losses }: Assessment): Basis {
  const ofMetric = (metric = '', limit: number | undefined, varies = false): Basis => {
    const value = metrics[metric] ?? null;
    return limit === undefined || value === null
      ? undefined
      : ofMiss?.({ metric, value: Number(value), limit, varies });
  };
  switch (objection.type) {
    case 'never-ready':
      return objection.basis;
    case 'not-tried': {
      // A slow restart could lose enough requests to keep a trigger from coming. A crash that takes them all could not.
      const lostToCrash = losses.every(
        ({ fellTo, cause }) => ['crash', 'down', 'none'].includes(fellTo) && cause !== 'timeout',
      );
      return objection.code === 'trigger-prevented' && losses.length > 0 && lostToCrash ? 'order' : undefined;
    }
    case 'error':
      return ofMiss?.({ found: objection.finding });
    case 'miss': {
      const { found, metric, limit } = objection.miss;
      return found === undefined ? ofMetric(metric, limit) : ofMiss?.({ found });
    }
    case 'regression': {
      const { metric, baseline, now, direction } = objection.difference;
      if (!Array.isArray(baseline))
        return baseline === null && direction !== 'worse' ? undefined : ofMetric(metric, Number(baseline));
      const [low, high] = withTolerance(metric, baseline);
      return ofMetric(metric, Number(now) > high ? high : low, true);
    }
    default:
      return undefined;
  }
}
