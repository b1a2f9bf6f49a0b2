import { withFix } from '../experiment/system-errors.js';
import type { Assessment } from './assessment.js';
import { type Comparison, describeDifference } from './baseline/compare.js';
import { RULES } from './diagnose.js';
import { describeDisturbance } from './disturbance.js';
import type { Miss } from './expectations.js';
import type { Ledger } from './ledger.js';
import { mayJustBeSlow } from './never-ready.js';
import type { ReasonCode } from './reason-codes.js';
import type { Judgement } from './result.js';
import { requests, time } from './wording.js';

export type Ruling = Pick<Judgement, 'verdict' | 'reason' | 'reasonCode' | 'doubt'>;

export interface Case {
  readonly assessment: Assessment;
  readonly ledger: Ledger;
  readonly missed: readonly Miss[];
  readonly baseline: Comparison | undefined;
  readonly requireBaseline: boolean;
}

export function rule(facts: Case): Ruling {
  const unfinished = ruleOnEnding(facts.ledger);
  if (unfinished) return unfinished;

  const ruling = ruleOnFigures(facts);
  const notices = facts.requireBaseline ? (facts.baseline?.notices ?? []) : [];
  // No amount of noise explains a missing baseline.
  if (notices.length > 0) {
    const reasonCode = ruling.verdict === 'fail' ? ruling.reasonCode : 'baseline-required';
    return { verdict: 'fail', reason: [ruling.reason ?? [], ...notices].flat().join('; '), reasonCode };
  }
  if (ruling.verdict === 'pass' || facts.assessment.disturbance.state !== 'disturbed') return ruling;
  if (ruling.verdict === 'fail' && isBeyondNoise(facts, ruling)) return ruling;
  return {
    verdict: 'inconclusive',
    reason: `${ruling.reason}, but ${describeDisturbance(facts.assessment.disturbance)}`,
    reasonCode: 'disturbed',
    doubt: 'disturbed',
  };
}

/** Some failures rest on what happened rather than on when, and a busy machine cannot cause them. */
function isBeyondNoise({ ledger, missed, assessment }: Case, { reasonCode }: Ruling): boolean {
  if (ledger.ending?.reason === 'never-ready') return !mayJustBeSlow(ledger);
  const timedOut = ledger.requests.some(({ cause }) => cause === 'timeout');
  // A slow restart could lose enough requests to keep a trigger from coming. A crash that takes them all could not.
  const lostToCrash =
    assessment.losses.length > 0 && assessment.losses.every(({ fellTo }) => ['crash', 'down', 'none'].includes(fellTo));
  if (reasonCode === 'trigger-prevented' && lostToCrash) return !timedOut;
  return !timedOut && missed.some(({ found }) => found !== undefined && RULES[found].beyondNoise);
}

/** A run that the harness could not carry through says nothing about the worker. */
function ruleOnEnding(ledger: Ledger): Ruling | undefined {
  const { ending, endMs } = ledger;
  const partial = (reasonCode: ReasonCode, why: string, fix = ''): Ruling => ({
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
  if (ending.reason === 'deadline') return partial('deadline', `it reached its deadline after ${time(endMs)}`);

  const unsendable = ledger.all('unsendable');
  if (unsendable.length === 0) return undefined;
  const fix = 'Raise the descriptor limit (ulimit -n), lower the load, or use connections: keep-alive';
  return {
    verdict: 'inconclusive',
    reason: `the harness could not send ${requests(unsendable.length)} (${unsendable[0]?.code}). ${fix}`,
    reasonCode: 'unsendable',
  };
}

function ruleOnFigures(facts: Case): Ruling {
  const { neverReady, unsound, untested, ownFailure } = facts.assessment;
  if (neverReady !== undefined) return { verdict: 'fail', reason: neverReady, reasonCode: 'never-ready' };
  if (unsound !== undefined) return { verdict: 'inconclusive', reason: unsound, reasonCode: 'invalid-evidence' };

  const ruling = ruleOnGates(facts);
  const [first] = untested;
  if (!first || facts.missed.some(({ found }) => found)) return ruling;

  const notTested = untested.map(({ reason }) => reason).join('; ');
  const prevented = untested.some(({ reasonCode }) => reasonCode === 'trigger-prevented');
  // Figures that are off may only show that the fault was missing, unless the worker failed by itself.
  if (!prevented && (ruling.verdict !== 'fail' || ownFailure === undefined))
    return { verdict: 'inconclusive', reason: notTested, reasonCode: first.reasonCode };
  return {
    verdict: 'fail',
    reason: [ownFailure, notTested, ruling.reason].filter(Boolean).join('; '),
    reasonCode: prevented ? 'trigger-prevented' : ruling.reasonCode,
  };
}

function ruleOnGates({ missed, baseline }: Case): Ruling {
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
