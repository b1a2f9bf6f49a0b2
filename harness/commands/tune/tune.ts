import type { WorldName } from '../../core/history/events.js';
import { INTERRUPTED } from '../../judge/gap.js';
import type { StatedDecision } from '../../judge/verdict.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { addToResult } from '../../storage/store/run-folder.js';
import type { Run, RunRequest } from '../run/attempt.js';
import type { ValueRange } from '../search/range.js';
import { leastSuccessShare, type Precision, search, type Trial } from './bisect.js';
import {
  growthUnderLongerLoad,
  growthWithinRun,
  LOAD_TIMES,
  MEMORY_LIMIT_KEY,
  withHeadroom,
  withLongerLoad,
} from './memory-growth.js';

const REAL_PRECISION: Precision = { runs: 5, share: 0.02 };
/** The simulated world gives the same answer every time. */
const SIMULATED_PRECISION: Precision = { runs: 1, share: 0 };

/** With any verdict but `pass`, there is no value. */
export interface Tuning extends StatedDecision {
  readonly key: string;
  /** The smallest value found to meet the goal. */
  readonly value: string | null;
  /** The largest value below it that missed. */
  readonly highestMiss: string | null;
  /** How sure the value is, in a sentence. */
  readonly certainty?: string;
  readonly runs: readonly RunResult[];
}

export interface TuneOptions {
  readonly range: ValueRange;
  readonly world: WorldName;
  readonly repeat: number | undefined;
  /** With the goal as its expectations. */
  experimentAt(amount: number): Experiment;
  /** Gives nothing if it is interrupted. */
  run(request: RunRequest): Promise<Run | undefined>;
}

/** The answer is stored with the last run, for `report`. */
export async function tune(options: TuneOptions): Promise<Tuning> {
  const runs: RunResult[] = [];
  const { highestMiss = null, ...found } = await findValue({
    ...options,
    async run(request) {
      const run = await options.run(request);
      if (run) runs.push(run.result);
      return run;
    },
  });
  const answer = { key: options.range.key, value: null, ...found };
  const last = runs.at(-1);
  if (last) addToResult(last.dir, { tuning: answer });
  return { ...answer, highestMiss, runs };
}

async function findValue(options: TuneOptions): Promise<StatedDecision & Partial<Omit<Tuning, 'key' | 'runs'>>> {
  const { range, world, repeat, experimentAt, run } = options;
  const precision = world === 'real' ? { ...REAL_PRECISION, runs: repeat ?? REAL_PRECISION.runs } : SIMULATED_PRECISION;
  const trials: Trial[] = [];
  /** The search only moves down from a value that meets the goal, so the last such run is at or just below the answer. */
  let lastMet: Run | undefined;

  for (;;) {
    const step = search(range, trials, precision);
    if (step.next === 'none') {
      const tried = [...new Set(trials.map(({ amount }) => amount))].sort((a, b) => a - b).map(range.write);
      const reason = `no value of ${range.key} from ${range.write(range.low)} to ${range.write(range.high)} meets the goal; it was missed at ${tried.join(', ')}`;
      return { verdict: 'fail', reason, reasonCode: 'goal-not-met' };
    }
    const value = range.write(step.amount);
    if (step.next === 'found') {
      const growth = range.key === MEMORY_LIMIT_KEY && lastMet && (await lookForGrowth(step.amount, lastMet, options));
      if (growth) return { ...growth, reason: `${value} meets the goal, but ${growth.reason}` };
      const highestMiss = step.highestMiss === undefined ? null : range.write(step.highestMiss);
      return { verdict: 'pass', value, highestMiss, certainty: certainty(world, precision.runs, highestMiss) };
    }
    const policy = { expectations: true, errors: true } as const;
    const trial = await run({ experiment: experimentAt(step.amount), policy, values: { [range.key]: value } });
    if (!trial) return INTERRUPTED;
    const { verdict, reason, reasonCode } = trial.result;
    if (verdict !== 'pass' && verdict !== 'fail') return { verdict, reason: `at ${value}: ${reason}`, reasonCode };
    if (verdict === 'pass') lastMet = trial;
    trials.push({ amount: step.amount, met: verdict === 'pass' });
  }
}

async function lookForGrowth(
  limit: number,
  met: Run,
  { range, experimentAt, run }: TuneOptions,
): Promise<StatedDecision | undefined> {
  const experiment = withLongerLoad(experimentAt(withHeadroom(limit)));
  if (!experiment) return growthWithinRun(met.history);
  const looser = range.write(withHeadroom(limit));
  const longer = await run({
    experiment,
    policy: { expectations: false },
    values: { [range.key]: looser, load: `${LOAD_TIMES} times` },
  });
  return longer ? growthUnderLongerLoad(met.result, longer.result, looser) : INTERRUPTED;
}

function certainty(world: WorldName, runs: number, highestMiss: string | null): string {
  const below =
    highestMiss === null
      ? 'It is the low end of the range, so a smaller value may do too.'
      : `${highestMiss} missed it.`;
  if (world === 'simulated')
    return `In the simulated world it meets the goal every time. ${below} Add a margin for a real machine.`;
  const share = Math.floor(leastSuccessShare(runs) * 100);
  return `It met the goal in ${runs} of ${runs} runs, so with 95% confidence it does in at least ${share}% of runs; --repeat raises that. ${below} This value is only just enough, so add a margin.`;
}
