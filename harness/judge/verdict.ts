import type { ReasonCode } from './reason-codes.js';

export interface StatedDecision {
  readonly verdict: Verdict;
  /** Given with every verdict but `pass`. */
  readonly reason?: string;
  /** The reason as a code, for programs to branch on. */
  readonly reasonCode?: ReasonCode;
}

const MOST_REASONS = 5;

/** The verdict on several runs or gaps, with the reasons of the worst. */
export function overall(parts: readonly (StatedDecision & { readonly name?: string })[]): StatedDecision {
  const verdict = worstVerdict(parts.map((part) => part.verdict));
  if (verdict === 'pass') return { verdict };
  const worst = parts.filter((part) => part.verdict === verdict);
  if (worst.length === 0)
    return {
      verdict,
      reason: parts.length > 0 ? 'every experiment was skipped' : 'nothing ran',
      reasonCode: 'nothing-ran',
    };
  const reasons = [...new Set(worst.map(({ name, reason }) => (name === undefined ? reason : `${name}: ${reason}`)))];
  const more = reasons.length > MOST_REASONS ? [`and ${reasons.length - MOST_REASONS} more`] : [];
  return {
    verdict,
    reason: [...reasons.slice(0, MOST_REASONS), ...more].join('; '),
    reasonCode: worst.find((part) => part.reasonCode)?.reasonCode,
  };
}

export type Verdict = 'pass' | 'fail' | 'inconclusive' | 'skipped' | 'error';

const PRECEDENCE: readonly Verdict[] = ['error', 'fail', 'inconclusive', 'pass', 'skipped'];

/** The worst of several verdicts. If nothing ran, the verdict is inconclusive. */
export function worstVerdict(verdicts: readonly Verdict[]): Verdict {
  const worst = PRECEDENCE.find((verdict) => verdicts.includes(verdict));
  return worst === undefined || worst === 'skipped' ? 'inconclusive' : worst;
}

export function worstFirst(a: Pick<StatedDecision, 'verdict'>, b: Pick<StatedDecision, 'verdict'>): number {
  return PRECEDENCE.indexOf(a.verdict) - PRECEDENCE.indexOf(b.verdict);
}
