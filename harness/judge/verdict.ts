import type { History } from '../history/history.js';
import { countRequests, formatDuration } from '../primitives/format.js';
import { withFix } from '../primitives/system-errors.js';
import { describeDifference } from './baseline/compare.js';
import type { BusyInput } from './busy-verdict.js';
import { verdictWhenBusy } from './busy-verdict.js';
import { describeUnaccepted } from './error-gate.js';
import type { FailedExpectation } from './expectations.js';
import type { VerdictDecision } from './overall.js';
import type { ReasonCode } from './reason-codes.js';

export interface VerdictInput extends BusyInput {
  /** The experiment requires something to go wrong, so a crash may be part of its plan. */
  readonly expectsFailure: boolean;
  readonly requireBaseline: boolean;
}

export function decideVerdict(input: VerdictInput): VerdictDecision {
  const unfinished = verdictOnEnding(input.history);
  if (unfinished) return unfinished;

  const decision = withUnacceptedErrors(verdictOnEvidence(input), input);
  const notices = input.requireBaseline ? (input.baseline?.notices ?? []) : [];
  // A busy machine cannot explain a missing baseline.
  if (notices.length > 0) {
    // The baseline that is missing may be what accepts the errors.
    const failsAnyway = decision.verdict === 'fail' && decision.reasonCode !== 'error-finding';
    const reasonCode = failsAnyway ? decision.reasonCode : 'baseline-required';
    return { verdict: 'fail', reason: [decision.reason ?? [], ...notices].flat().join('; '), reasonCode };
  }
  if (decision.verdict === 'pass' || input.assessment.disturbance.state !== 'disturbed') return decision;
  if (decision.reason === input.assessment.unproven?.reason) return decision;
  return verdictWhenBusy(input, decision);
}

/** An error needs no fault to have fired, and no second run. A run that fails already keeps its more exact reason. */
function withUnacceptedErrors(decision: VerdictDecision, { unaccepted }: VerdictInput): VerdictDecision {
  if (unaccepted.length === 0 || decision.verdict === 'fail') return decision;
  const reason = [describeUnaccepted(unaccepted), decision.reason ?? []].flat().join('; ');
  return { verdict: 'fail', reason, reasonCode: 'error-finding' };
}

/** A run that the harness could not carry through says nothing about the worker. */
function verdictOnEnding(history: History): VerdictDecision | undefined {
  const { ending, endMs } = history;
  const partial = (reasonCode: ReasonCode, why: string, fix = ''): VerdictDecision => ({
    verdict: 'inconclusive',
    reason: `${why}, so this run is partial${fix}`,
    reasonCode,
  });
  if (!ending) return partial('cut-off', 'the history is cut off');
  if (ending.reason === 'over-limit') return partial('over-limit', ending.detail, '. Make it shorter or smaller');
  if ('detail' in ending)
    return {
      verdict: 'error',
      reason: ending.reason === 'harness-error' ? withFix(ending.detail) : ending.detail,
      reasonCode: ending.reason,
    };
  if (ending.reason === 'interrupted') return partial('interrupted', 'it was interrupted');
  if (ending.reason === 'deadline')
    return partial('deadline', `it reached its deadline after ${formatDuration(endMs)}`);

  const unsendable = history.all('unsendable');
  if (unsendable.length === 0) return undefined;
  // The codes of system errors have no underscore.
  const fix = unsendable[0]?.code.includes('_')
    ? "Check the request's headers and body, and the values that the login keeps for them"
    : 'Raise the descriptor limit (ulimit -n), lower the load, or use connections: keep-alive';
  return {
    verdict: 'inconclusive',
    reason: `the harness could not send ${countRequests(unsendable.length)} (${unsendable[0]?.code}). ${fix}`,
    reasonCode: 'unsendable',
  };
}

function verdictOnEvidence(input: VerdictInput): VerdictDecision {
  const { neverReady, invalid, untested, unproven, ownFailure, impliedExpectations = [] } = input.assessment;
  if (neverReady !== undefined) return { verdict: 'fail', reason: neverReady, reasonCode: 'never-ready' };
  if (invalid !== undefined) return { verdict: 'inconclusive', reason: invalid, reasonCode: 'invalid-evidence' };

  const ofGates = verdictOnGates(input);
  const decision: VerdictDecision =
    unproven && ofGates.verdict === 'pass'
      ? { verdict: 'inconclusive', reason: unproven.reason, reasonCode: 'invalid-evidence' }
      : ofGates;
  const [first] = untested;
  const isForbidden = ({ found, metric, limit }: FailedExpectation): boolean =>
    found !== undefined || impliedExpectations.some((implied) => implied.metric === metric && implied.value === limit);
  if (!first || input.missed.some(isForbidden)) return decision;

  const notTested = untested.map(({ reason }) => reason).join('; ');
  const crashed = untested.some(({ targetCrashed }) => targetCrashed);
  const prevented =
    (crashed && !input.expectsFailure) || untested.some(({ reasonCode }) => reasonCode === 'trigger-prevented');
  // Unexpected metrics may only show that the fault was missing, unless the worker failed by itself.
  if (!prevented && (decision.verdict !== 'fail' || ownFailure === undefined))
    return {
      verdict: 'inconclusive',
      reason: crashed ? `${ownFailure}; ${notTested}` : notTested,
      reasonCode: first.reasonCode,
    };
  return {
    verdict: 'fail',
    reason: [ownFailure, notTested, decision.reason].filter(Boolean).join('; '),
    reasonCode: prevented ? 'trigger-prevented' : decision.reasonCode,
  };
}

function verdictOnGates({ missed, baseline }: VerdictInput): VerdictDecision {
  const regressions = baseline?.differences.filter(({ regression }) => regression) ?? [];
  const moved =
    regressions.length > 0 ? [`against the baseline, ${regressions.map(describeDifference).join(', ')}`] : [];
  const reason = [...missed.map(({ message }) => message), ...moved].join('; ');
  if (missed.length > 0) return { verdict: 'fail', reason, reasonCode: 'expectation-missed' };
  if (regressions.some((difference) => !Array.isArray(difference.baseline)))
    return { verdict: 'fail', reason, reasonCode: 'regression' };
  return regressions.length > 0
    ? { verdict: 'inconclusive', reason, reasonCode: 'unconfirmed', doubt: 'unconfirmed' }
    : { verdict: 'pass' };
}
