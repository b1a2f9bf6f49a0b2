import { withFix } from '../experiment/system-errors.js';
import type { Assessment } from './assessment.js';
import { type Comparison, describeDifference } from './baseline/compare.js';
import { RULES } from './diagnose.js';
import { describeDisturbance } from './disturbance.js';
import type { Miss } from './expectations.js';
import type { Ledger } from './ledger.js';
import { mayJustBeSlow } from './never-ready.js';
import type { Judgement } from './result.js';
import { requests, time } from './wording.js';

export type Ruling = Pick<Judgement, 'verdict' | 'reason' | 'doubt'>;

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
  if (notices.length > 0) return { verdict: 'fail', reason: [ruling.reason ?? [], ...notices].flat().join('; ') };
  if (ruling.verdict === 'pass' || facts.assessment.disturbance.state !== 'disturbed') return ruling;
  if (ruling.verdict === 'fail' && isBeyondNoise(facts)) return ruling;
  return {
    verdict: 'inconclusive',
    reason: `${ruling.reason}, but ${describeDisturbance(facts.assessment.disturbance)}`,
    doubt: 'disturbed',
  };
}

/** Some failures rest on what happened rather than on when, and a busy machine cannot cause them. */
function isBeyondNoise({ ledger, missed }: Case): boolean {
  if (ledger.ending?.reason === 'never-ready') return !mayJustBeSlow(ledger);
  const timedOut = ledger.requests.some(({ cause }) => cause === 'timeout');
  return !timedOut && missed.some(({ found }) => found !== undefined && RULES[found].beyondNoise);
}

/** A run that the harness could not carry through says nothing about the worker. */
function ruleOnEnding(ledger: Ledger): Ruling | undefined {
  const { ending, endMs } = ledger;
  const partial = (why: string): Ruling => ({ verdict: 'inconclusive', reason: `${why}, so this run is partial` });
  if (!ending) return partial('the history is cut off');
  if (ending.reason === 'over-limit')
    return { verdict: 'inconclusive', reason: `${ending.detail}, so this run is partial. Make it shorter or smaller` };
  if ('detail' in ending)
    return { verdict: 'error', reason: ending.reason === 'harness-error' ? withFix(ending.detail) : ending.detail };
  if (ending.reason === 'interrupted') return partial('it was interrupted');
  if (ending.reason === 'deadline') return partial(`it reached its deadline after ${time(endMs)}`);

  const unsendable = ledger.all('unsendable');
  if (unsendable.length === 0) return undefined;
  const fix = 'Raise the descriptor limit (ulimit -n), lower the load, or use connections: keep-alive';
  return {
    verdict: 'inconclusive',
    reason: `the harness could not send ${requests(unsendable.length)} (${unsendable[0]?.code}). ${fix}`,
  };
}

function ruleOnFigures({ assessment: { neverReady, unsound, untested }, missed, baseline }: Case): Ruling {
  if (neverReady !== undefined) return { verdict: 'fail', reason: neverReady };
  if (unsound !== undefined) return { verdict: 'inconclusive', reason: unsound };
  if (untested.length > 0 && !missed.some(({ found }) => found))
    return { verdict: 'inconclusive', reason: untested.join('; ') };

  const regressions = baseline?.differences.filter(({ regression }) => regression) ?? [];
  const moved =
    regressions.length > 0 ? [`against the baseline, ${regressions.map(describeDifference).join(', ')}`] : [];
  const reason = [...missed.map(({ message }) => message), ...moved].join('; ');
  if (missed.length > 0 || regressions.some((difference) => !Array.isArray(difference.baseline)))
    return { verdict: 'fail', reason };
  return regressions.length > 0 ? { verdict: 'inconclusive', reason, doubt: 'unconfirmed' } : { verdict: 'pass' };
}
