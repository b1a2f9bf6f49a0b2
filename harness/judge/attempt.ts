/** What one attempt's objections come to, before any other attempt is looked at. */

import type { Difference } from './baseline/compare.js';
import { type Disturbance, stretchFits } from './disturbance.js';
import type { Metrics } from './metric.js';
import { type Objection, ofType } from './objection.js';
import type { ReasonCode } from './reason-codes.js';
import type { Verdict } from './verdict.js';

/** All that a decision needs of one attempt. A run stores those of its earlier attempts. */
export interface Attempt {
  readonly objections: readonly Objection[];
  readonly disturbance: Disturbance;
  readonly stretch?: number;
  readonly durationMs: number;
  /** A stretched attempt could test all that is left to test. */
  readonly allowsStretch: boolean;
  /** What is worse than the baseline, whether or not that can fail this attempt. */
  readonly worse: readonly Difference[];
  /** Under `keepsMetrics`, for an experiment that cannot be stretched: the counts that a second attempt must repeat. */
  readonly counts?: Metrics;
}

export interface Decision {
  readonly verdict: Verdict;
  readonly reasonCode?: ReasonCode;
  /** In the order in which they are told. */
  readonly because: readonly Objection[];
  /** Why another attempt could change the verdict. */
  readonly doubt?: 'disturbed' | 'unconfirmed';
}

export const PASS: Decision = { verdict: 'pass', because: [] };

export const fails = (reasonCode: ReasonCode | undefined, because: readonly Objection[]): Decision => ({
  verdict: 'fail',
  reasonCode,
  because,
});
export const inconclusive = (reasonCode: ReasonCode | undefined, because: readonly Objection[]): Decision => ({
  verdict: 'inconclusive',
  reasonCode,
  because,
});
export const inDoubt = (doubt: 'disturbed' | 'unconfirmed', because: readonly Objection[]): Decision => ({
  ...inconclusive(doubt, because),
  doubt,
});

export const wasDisturbed = ({ disturbance }: Pick<Attempt, 'disturbance'>): boolean =>
  disturbance.state === 'disturbed';

export function decideAlone(attempt: Attempt): Decision {
  const { objections } = attempt;
  const [unfinished] = ofType(objections, 'unfinished');
  if (unfinished) {
    const { code } = unfinished;
    return {
      verdict: code === 'bad-input' || code === 'harness-error' ? 'error' : 'inconclusive',
      reasonCode: code,
      because: [unfinished],
    };
  }

  const ofEvidence = onEvidence(objections);
  // An error needs no fault to have fired, and no second run. A run that fails already keeps its more exact code.
  const errors = ofEvidence.verdict === 'fail' ? [] : ofType(objections, 'error');
  const decision = errors.length > 0 ? fails('error-finding', [...errors, ...ofEvidence.because]) : ofEvidence;
  // A busy machine cannot explain a missing baseline, and that baseline may be what accepts the errors.
  const weak = ofType(objections, 'weak-baseline');
  if (weak.length > 0)
    return fails(ofEvidence.verdict === 'fail' ? ofEvidence.reasonCode : 'baseline-required', [
      ...decision.because,
      ...weak,
    ]);

  const mayBeNoise = wasDisturbed(attempt) && decision.because.some(dependsOnTiming);
  return mayBeNoise ? whenDisturbed(decision, attempt) : decision;
}

const dependsOnTiming = (objection: Objection): boolean =>
  objection.type === 'not-tried' || objection.type === 'invalid'
    ? !objection.timingIndependent
    : objection.type !== 'unproven';

function onEvidence(objections: readonly Objection[]): Decision {
  const [neverReady, invalid] = [ofType(objections, 'never-ready'), ofType(objections, 'invalid')];
  if (neverReady.length > 0) return fails('never-ready', neverReady);
  if (invalid.length > 0) return inconclusive('invalid-evidence', invalid);

  const decision = onGates(objections);
  const notTried = ofType(objections, 'not-tried');
  if (!notTried[0] || ofType(objections, 'miss').some(({ needsNoFault }) => needsNoFault)) return decision;

  const ownFailure = ofType(objections, 'own-failure');
  const all = [...ownFailure, ...notTried, ...decision.because];
  if (notTried.some(({ code }) => code === 'trigger-prevented')) return fails('trigger-prevented', all);
  // Unexpected metrics may only show that the fault was missing, unless the worker failed by itself.
  if (decision.verdict === 'fail' && ownFailure.length > 0) return fails(decision.reasonCode, all);
  return inconclusive(
    notTried[0].code,
    notTried.some(({ targetCrashed }) => targetCrashed) ? [...ownFailure, ...notTried] : notTried,
  );
}

function onGates(objections: readonly Objection[]): Decision {
  const because = ofType(objections, 'miss', 'regression');
  if (ofType(because, 'miss').length > 0) return fails('expectation-missed', because);
  if (!because.every(isOfRange)) return fails('regression', because);
  // A range fails only if a second run confirms the miss.
  if (because.length > 0) return inDoubt('unconfirmed', because);
  const unproven = ofType(objections, 'unproven');
  return unproven.length > 0 ? inconclusive('invalid-evidence', unproven) : PASS;
}

const isOfRange = (objection: Objection): boolean =>
  objection.type === 'regression' && Array.isArray(objection.difference.baseline);

/** The decision stands if the machine cannot explain some part of it. */
function whenDisturbed(decision: Decision, { objections, disturbance, stretch }: Attempt): Decision {
  if (stretch !== undefined && stretchFits(disturbance, stretch)) return decision;
  const { because } = decision;
  const untold = ofType(objections, 'error').filter((error) => !because.includes(error));
  const weighed = decision.verdict === 'fail' || decision.doubt ? [...because, ...untold] : [];
  const standing = weighed.filter((each) => each.weighing?.stands && !(stretch && isOfRange(each)));
  const first = standing.find((each) => !isOfRange(each)) ?? standing[0];
  if (!first?.weighing) {
    const weighing = weighed.find((each) => each.weighing?.margin)?.weighing;
    return inDoubt('disturbed', [...because, { type: 'machine-may-explain', disturbance, weighing }]);
  }
  const told: Objection[] = [
    ...because,
    ...(because.includes(first) ? [] : untold),
    ...(first.weighing.margin ? [{ type: 'machine-cannot-explain' as const, weighing: first.weighing }] : []),
  ];
  return isOfRange(first) ? inDoubt('unconfirmed', told) : { ...decision, because: told };
}
