import type { WorldName } from '../../core/history/events.js';
import type { Overall, Verdict } from '../../judge/overall.js';
import type { ReasonCode } from '../../judge/reason-codes.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { leastSuccessShare, type Precision, search, type Trial } from './bisect.js';
import type { ValueRange } from './range.js';

const REAL_PRECISION: Precision = { runs: 5, share: 0.02 };
/** The simulated world gives the same answer every time. */
const SIMULATED_PRECISION: Precision = { runs: 1, share: 0 };

/** With any verdict but `pass`, there is no value. */
export interface Tuning extends Overall {
  readonly key: string;
  /** The smallest value found to meet the goal. */
  readonly value: string | null;
  /** The largest value below it that missed. */
  readonly highestMiss: string | null;
  /** How sure the value is, in a sentence. */
  readonly certainty?: string;
  readonly runs: readonly RunResult[];
}

export interface TuningRuns {
  /** Runs the experiment with the goal as its expectations, and returns undefined if interrupted. */
  tryAt(amount: number): Promise<RunResult | undefined>;
  /** A last look at the value that was found: why it is no answer after all, and any run that this took. */
  examine?(amount: number): Promise<{ readonly objection?: Overall; readonly run?: RunResult }>;
}

export async function tune(
  range: ValueRange,
  world: WorldName,
  repeat: number | undefined,
  { tryAt, examine }: TuningRuns,
): Promise<Tuning> {
  const precision = world === 'real' ? { ...REAL_PRECISION, runs: repeat ?? REAL_PRECISION.runs } : SIMULATED_PRECISION;
  const trials: Trial[] = [];
  const runs: RunResult[] = [];
  const noValue = (verdict: Verdict, reasonCode: ReasonCode | undefined, reason: string): Tuning => ({
    verdict,
    reason,
    reasonCode,
    key: range.key,
    value: null,
    highestMiss: null,
    runs,
  });

  for (;;) {
    const step = search(range, trials, precision);
    if (step.next === 'none') {
      const tried = [...new Set(trials.map(({ amount }) => amount))].sort((a, b) => a - b).map(range.write);
      return noValue(
        'fail',
        'goal-not-met',
        `no value of ${range.key} from ${range.write(range.low)} to ${range.write(range.high)} meets the goal; it was missed at ${tried.join(', ')}`,
      );
    }
    if (step.next === 'found') {
      const { objection, run } = (await examine?.(step.amount)) ?? {};
      if (run) runs.push(run);
      if (objection)
        return noValue(
          objection.verdict,
          objection.reasonCode,
          `${range.write(step.amount)} meets the goal, but ${objection.reason}`,
        );
      const highestMiss = step.highestMiss === undefined ? null : range.write(step.highestMiss);
      return {
        verdict: 'pass',
        key: range.key,
        value: range.write(step.amount),
        highestMiss,
        certainty: certainty(world, precision.runs, highestMiss),
        runs,
      };
    }
    const result = await tryAt(step.amount);
    if (!result) return noValue('inconclusive', 'interrupted', 'it was interrupted');
    runs.push(result);
    if (result.verdict !== 'pass' && result.verdict !== 'fail')
      return noValue(result.verdict, result.reasonCode, `at ${range.write(step.amount)}: ${result.reason}`);
    trials.push({ amount: step.amount, met: result.verdict === 'pass' });
  }
}

function certainty(world: WorldName, runs: number, highestMiss: string | null): string {
  const below =
    highestMiss === null
      ? 'It is the low end of the range, so a smaller value may do too.'
      : `${highestMiss} missed it.`;
  if (world === 'simulated')
    return `In the simulated world it meets the goal every time. ${below} A real machine needs a margin on top.`;
  const share = Math.floor(leastSuccessShare(runs) * 100);
  return `It met the goal in ${runs} of ${runs} runs, so with 95% confidence it does in at least ${share}% of runs; --repeat raises that. ${below} This is the edge: set a margin on top.`;
}
