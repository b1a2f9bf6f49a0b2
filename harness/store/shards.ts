import { basename, isAbsolute } from 'node:path';
import { group, range } from 'd3-array';
import { type Gap, gap } from '../judge/gap.js';
import { formatList } from '../primitives/format.js';
import type { StoredCommand } from './commands.js';
import { type StoredRun, suiteIdOf } from './stored-run.js';

/** Outside CI, shards of one commit that began this close together belong together. */
export const ONE_NIGHT_MS = 6 * 3_600_000;

/** The shards of one suite share this. Undefined for a command that is no shard. */
export function splitOf({ suite, world, variant }: StoredCommand): string | undefined {
  const shard = suite?.shard;
  // With no checkout, each shard's machine may have the project at another path.
  const folder = suite?.folder && !isAbsolute(suite.folder) ? suite.folder : undefined;
  return shard && JSON.stringify([world, variant, folder, suite.runner, shard.of, shard.experiments, shard.digest]);
}

/** Leaves out a shard that was retried, and last night's, which must not stand in for one that is missing. */
export function withoutOldShards(commands: readonly StoredCommand[]): StoredCommand[] {
  const splits = group(commands, splitOf);
  return commands.filter((command) => {
    const { shard, commit, pipeline, folder } = command.suite ?? {};
    const ofSplit = splits.get(splitOf(command)) ?? [];
    const newest = ofSplit.at(-1);
    if (!shard || !newest) return true;
    return (
      ofSplit.findLast(({ suite }) => suite?.shard?.index === shard.index && suite.folder === folder) === command &&
      newest.suite?.commit === commit &&
      newest.suite?.pipeline === pipeline &&
      (pipeline !== undefined || newest.startedMs - command.startedMs < ONE_NIGHT_MS)
    );
  });
}

/** What keeps the shards of one split from adding up to the suite exactly once. `stored` still has its copies. */
export function shardGaps(shards: readonly StoredCommand[], stored: readonly StoredRun[]): Gap[] {
  const [first] = shards;
  if (!first?.suite?.shard) return [];
  const { of, experiments } = first.suite.shard;
  const isCopied = ({ suite }: StoredCommand): boolean => {
    const folders = stored.filter((run) => suiteIdOf(run) === suite?.id).map(({ dir }) => basename(dir));
    return new Set(folders).size < folders.length;
  };
  const at = (index: number): StoredCommand[] => shards.filter(({ suite }) => suite?.shard?.index === index);
  // With more shards than experiments, the last ones have nothing to store.
  const indexes = range(1, Math.min(of, experiments) + 1);
  const say = (which: readonly number[], fault: string): Gap[] => {
    const [noun, verb] = which.length === 1 ? ['shard', 'is'] : ['shards', 'are'];
    const names = formatList(which.map((index) => `${index}/${of}`));
    return which.length === 0 ? [] : [gap(`${noun} ${names} ${verb} ${fault} in the ${first.world} world`)];
  };
  return [
    ...say(
      indexes.filter((index) => at(index).length === 0),
      'missing',
    ),
    ...say(
      indexes.filter((index) => at(index).some(isCopied)),
      'doubled',
    ),
  ];
}
