import { type Judgement, worstVerdict } from '../experiment/result.js';

export type Overall = Pick<Judgement, 'verdict' | 'reason' | 'reasonCode'>;

const MOST_REASONS = 5;

/** The verdict on several runs or gaps, with the reasons of the worst. */
export function overall(parts: readonly (Overall & { readonly name?: string })[]): Overall {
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
