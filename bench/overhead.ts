import { sum } from '../harness/core/primitives/statistics.js';
import type { RunResult } from '../harness/kinds/experiment/result.js';
import { type Benchmark, inRounds, LESSON_EXPERIMENTS, median, usageOf } from './benchmark.js';

const ROUNDS = 3;
const TARGET = 1.3;

/** The ratio of the whole command's time to the sum of the experiments' own durations. */
export const overhead: Benchmark = async (scratch) => {
  const rounds = await inRounds(ROUNDS, async () => {
    const { stdout, tookMs } = await usageOf(scratch, ['run', ...LESSON_EXPERIMENTS, '--json']);
    const runs: RunResult[] = JSON.parse(stdout).runs;
    return { tookMs, ownMs: sum(runs.map(({ durationMs }) => durationMs)) };
  });
  const ratio = median(rounds.map(({ tookMs, ownMs }) => tookMs / ownMs));
  const seconds = (key: 'tookMs' | 'ownMs'): string => (median(rounds.map((round) => round[key])) / 1000).toFixed(1);
  console.log(
    `  The eleven took ${seconds('tookMs')} s: ${ratio.toFixed(2)} × their own ${seconds('ownMs')} s (target ${TARGET})`,
  );
  return ratio < TARGET;
};
