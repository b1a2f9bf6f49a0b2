import type { StatedDecision } from '../judge/verdict.js';
import type { SuiteSummary } from '../output/text/suite-summary.js';

export const EXIT = { pass: 0, fail: 1, badInput: 2, inconclusive: 3, harnessFailed: 4 } as const;

const PRECEDENCE = [EXIT.harnessFailed, EXIT.badInput, EXIT.fail, EXIT.inconclusive] as const;

export function exitCodeOf(results: readonly StatedDecision[], allowInconclusive = false): number {
  const codes = results.flatMap(({ verdict, reasonCode }): number[] => {
    if (verdict === 'skipped') return [];
    if (verdict === 'error') return [reasonCode === 'bad-input' ? EXIT.badInput : EXIT.harnessFailed];
    return [verdict === 'inconclusive' && allowInconclusive ? EXIT.pass : EXIT[verdict]];
  });
  return codes.length === 0 ? EXIT.inconclusive : (PRECEDENCE.find((code) => codes.includes(code)) ?? EXIT.pass);
}

/** --allow-inconclusive excuses an inconclusive run, but never a gap. */
export function exitCodeOfSuite({ deciding, gaps }: SuiteSummary, allowInconclusive = false): number {
  return exitCodeOf([...deciding, ...gaps], allowInconclusive && gaps.length === 0);
}
