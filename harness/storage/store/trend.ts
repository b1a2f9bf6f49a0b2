import { group } from 'd3-array';
import { worstFirst } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { isExploring, seriesOf, suiteIdOf } from './stored-run.js';

/** One experiment in one world, over several commands. */
export interface Trend {
  readonly name: string;
  readonly world: RunResult['world'];
  /** The worst run of each command, oldest first. */
  readonly points: readonly RunResult[];
  /** The start of the latest streak of failures. An inconclusive run neither starts nor ends a streak. */
  readonly firstBad?: RunResult;
  readonly lastGood?: RunResult;
  /** The pass that ended that streak, if any. */
  readonly recoveredRun?: RunResult;
}

const isBad = ({ verdict }: RunResult): boolean => verdict === 'fail' || verdict === 'error';
const isGood = ({ verdict }: RunResult): boolean => verdict === 'pass';

/** Failing trends come first. `runs` is oldest first. The `judged` runs of a series make one point. */
export function trendsOf(runs: readonly RunResult[], judged: readonly RunResult[] = []): Trend[] {
  const judgedDirs = new Set(judged.map(({ dir }) => dir));
  const pointOf = (run: RunResult): string => (judgedDirs.has(run.dir) ? 'judged' : suiteIdOf(run));
  const comparable = runs.filter(
    ({ suite, verdict }) =>
      !isExploring(suite) && suite?.command !== 'check' && suite?.command !== 'accept' && verdict !== 'skipped',
  );
  const trends = [...group(comparable, seriesOf).values()].flatMap((series): Trend[] => {
    const points = [...group(series, pointOf).values()].flatMap((ofSuite) => ofSuite.toSorted(worstFirst).slice(0, 1));
    const [first, second] = points;
    return first && second ? [{ name: first.name, world: first.world, points, ...turningPoints(points) }] : [];
  });
  const urgency = ({ firstBad, recoveredRun }: Trend): number => (firstBad ? (recoveredRun ? 1 : 2) : 0);
  return trends.sort((a, b) => urgency(b) - urgency(a));
}

function turningPoints(points: readonly RunResult[]): Pick<Trend, 'firstBad' | 'lastGood' | 'recoveredRun'> {
  const lastBad = points.findLastIndex(isBad);
  if (lastBad < 0) return {};
  const lastGood = points.slice(0, lastBad).findLastIndex(isGood);
  return {
    firstBad: points.slice(lastGood + 1).find(isBad),
    lastGood: points[lastGood],
    recoveredRun: points.slice(lastBad).find(isGood),
  };
}
