/** Which of many stored runs make up today's verdict, and what is missing from them. The rest are history. */
import { basename } from 'node:path';
import { group } from 'd3-array';
import type { RunResult } from '../judge/result.js';
import { counted } from '../judge/wording.js';
import { shardGaps } from './shards.js';
import { seriesOf, suiteIdOf } from './stored-run.js';

/** Outside CI, shards of one commit that began this close together belong together. */
const ONE_NIGHT_MS = 6 * 3_600_000;

export interface Latest<Run> {
  readonly runs: readonly Run[];
  /** Why these are not the whole of what was asked for. Any of them rules out a pass. */
  readonly gaps: readonly string[];
}

/** Of each experiment, the runs of the last command that ran it. `all` is oldest first. */
export function latestOf<Run extends RunResult>(all: readonly Run[]): Latest<Run> {
  const pipeline = all.at(-1)?.suite?.pipeline;
  const recent = all.filter(({ suite }) => pipeline === undefined || suite?.pipeline === pipeline);
  const rounds = [...group(recent, ({ world, suite }) => suite?.world ?? world).values()].map(lastRound);
  const candidates = withoutCopies(rounds.flat());
  const lastSuites = new Map(candidates.map((run) => [seriesOf(run), suiteIdOf(run)]));
  const runs = candidates.filter((run) => lastSuites.get(seriesOf(run)) === suiteIdOf(run));
  return { runs, gaps: [...rounds.flatMap(shardGaps), ...unfinishedShards(candidates)] };
}

/** The runs of the newest command, and of the other shards if it was one. */
export function lastCommand<Run extends RunResult>(all: readonly Run[]): Run[] {
  const newest = all.at(-1);
  if (newest?.suite?.shard) return lastRound(all);
  return all.filter((run) => newest && suiteIdOf(run) === suiteIdOf(newest));
}

export function withoutCopies<Run extends RunResult>(runs: readonly Run[]): Run[] {
  return [
    ...new Map(
      runs.map((run) => [`${suiteIdOf(run)} ${run.startedAt} ${run.suite && basename(run.dir)}`, run]),
    ).values(),
  ];
}

/** If the newest run is of a shard, only its fellows count: last night's must not stand in for one that is missing. */
function lastRound<Run extends RunResult>(runs: readonly Run[]): Run[] {
  const newest = runs.at(-1);
  if (!newest?.suite?.shard) return [...runs];
  const { pipeline, commit } = newest.suite;
  const isRecent = ({ startedAt }: Run): boolean => Date.parse(newest.startedAt) - Date.parse(startedAt) < ONE_NIGHT_MS;
  return runs.filter(
    (run) =>
      run.suite?.shard && run.suite.commit === commit && (pipeline ? run.suite.pipeline === pipeline : isRecent(run)),
  );
}

function unfinishedShards(runs: readonly RunResult[]): string[] {
  return [...group(runs, suiteIdOf).values()].flatMap((ofSuite) => {
    const { shard, planned = 0 } = ofSuite[0]?.suite ?? {};
    if (!shard || ofSuite.length >= planned) return [];
    return `shard ${shard.index}/${shard.of} has only ${ofSuite.length} of its ${counted(planned, `${ofSuite[0]?.world} run`)}`;
  });
}
