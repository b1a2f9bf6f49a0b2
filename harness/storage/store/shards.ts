import { basename, isAbsolute } from 'node:path';
import { group, range } from 'd3-array';
import { formatList } from '../../core/primitives/format.js';
import { type Gap, gap } from '../../judge/gap.js';
import type { StoredCommand } from './commands.js';
import { type StoredRun, suiteIdOf } from './stored-run.js';

/** Outside CI, shards of one commit that began this close together belong together. */
export const ONE_NIGHT_MS = 6 * 3_600_000;

/** A key that the shards of one suite share. Undefined for a command that is not a shard. */
export function splitOf({ suite, world, variant }: StoredCommand): string | undefined {
  const shard = suite?.shard;
  // With no checkout, each shard's machine may have the project at another path.
  const folder = suite?.folder && !isAbsolute(suite.folder) ? suite.folder : undefined;
  return shard && JSON.stringify([world, variant, folder, suite.runner, shard.of, shard.experiments, shard.digest]);
}

/** Drops retried shards and those of earlier nights, so that an old shard cannot hide a missing one. */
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

/** The gaps for missing and doubled shards of one split. `stored` must still include duplicate folders. */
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
  const missing = indexes.filter((index) => at(index).length === 0);
  const doubled = indexes.filter((index) => at(index).some(isCopied));
  return [...say(missing, 'missing'), ...say(doubled, 'doubled')];
}
