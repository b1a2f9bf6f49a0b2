import { basename } from 'node:path';
import { group, range } from 'd3-array';
import { tally } from '../judge/figures.js';
import type { RunResult } from '../judge/result.js';
import { listed } from '../judge/wording.js';
import { suiteIdOf } from './stored-run.js';

/** What keeps the shards of one round, in one world, from adding up to the suite exactly once. */
export function shardGaps(round: readonly RunResult[]): string[] {
  const newest = round.at(-1);
  if (!newest?.suite?.shard) return [];
  const { of, experiments } = newest.suite.shard;
  const inWorld = `in the ${newest.suite.world ?? newest.world} world`;
  if (round.some(({ suite }) => suite?.shard?.of !== of || suite.shard.experiments !== experiments)) {
    return [`the shards ${inWorld} were split from different suites, or into different numbers`];
  }

  // With more shards than experiments, the last ones have nothing to store.
  const shards = range(1, Math.min(of, experiments) + 1).map((index) => {
    const runs = round.filter(({ suite }) => suite?.shard?.index === index);
    const copied = [...tally(runs.map(({ dir }) => basename(dir))).values()].some((times) => times > 1);
    return { name: `${index}/${of}`, commands: group(runs, suiteIdOf).size, copied };
  });
  // A suite that was run twice over, all of it, is two rounds and no mistake.
  const rounds = Math.max(1, Math.min(...shards.map(({ commands }) => commands)));
  const say = (which: typeof shards, fault: string): string[] =>
    which.length === 0
      ? []
      : [
          `${which.length === 1 ? 'shard' : 'shards'} ${listed(which.map(({ name }) => name))} ${which.length === 1 ? 'is' : 'are'} ${fault} ${inWorld}`,
        ];
  return [
    ...say(
      shards.filter(({ commands }) => commands === 0),
      'missing',
    ),
    ...say(
      shards.filter(({ commands, copied }) => commands > rounds || copied),
      'doubled',
    ),
  ];
}
