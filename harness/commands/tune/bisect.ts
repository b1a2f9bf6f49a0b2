import type { ValueRange } from '../search/range.js';

/** The range is first scanned in this many steps, to find a goal that is met only in the middle. */
const SCAN_STEPS = 4;

export interface Trial {
  readonly amount: number;
  readonly met: boolean;
}

export interface Precision {
  /** Runs in a row that must meet the goal at the answer. */
  readonly runs: number;
  /** Stop halving when the gap is this share of the value. */
  readonly share: number;
}

export type SearchStep =
  | { readonly next: 'try'; readonly amount: number }
  | { readonly next: 'none' }
  | { readonly next: 'found'; readonly amount: number; readonly highestMiss: number | undefined };

/** The next value to try, or the answer. One miss rules a value out, however often it has met the goal. */
export function search(
  { low, high, step }: Pick<ValueRange, 'low' | 'high' | 'step'>,
  trials: readonly Trial[],
  precision: Precision,
): SearchStep {
  const onStep = (amount: number): number => Math.min(high, Math.max(low, Math.round(amount / step) * step));
  const misses = trials.filter(({ met }) => !met).map(({ amount }) => amount);
  const candidates = trials.map(({ amount }) => amount).filter((amount) => !misses.includes(amount));

  if (candidates.length === 0) {
    const between = Array.from({ length: SCAN_STEPS - 1 }, (_, index) =>
      onStep(low + ((high - low) * (index + 1)) / SCAN_STEPS),
    );
    const amount = [low, ...between, high].find((each) => !misses.includes(each));
    return amount === undefined ? { next: 'none' } : { next: 'try', amount };
  }

  const best = Math.min(...candidates);
  const below = misses.filter((amount) => amount < best);
  const highestMiss = below.length > 0 ? Math.max(...below) : undefined;
  if (highestMiss !== undefined && best - highestMiss > best * precision.share) {
    const middle = onStep((highestMiss + best) / 2);
    if (middle > highestMiss && middle < best) return { next: 'try', amount: middle };
  }
  const runs = candidates.filter((amount) => amount === best).length;
  return runs < precision.runs ? { next: 'try', amount: best } : { next: 'found', amount: best, highestMiss };
}

/** After this many successes in a row, the share of runs that succeed is at least this, with 95% confidence. */
export function leastSuccessShare(runs: number): number {
  return 0.05 ** (1 / runs);
}
