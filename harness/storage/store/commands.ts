/** Groups stored runs by the command that made them. */
import { group } from 'd3-array';
import type { WorldName } from '../../core/history/events.js';
import { formatList, pluralise } from '../../core/primitives/format.js';
import { type Gap, gap } from '../../judge/gap.js';
import type { Suite } from '../../kinds/experiment/suite.js';
import { prunedFrom } from './prune.js';
import { askedWorld, type StoredRun, suiteIdOf, variantOf } from './stored-run.js';

export interface StoredCommand {
  readonly suite: Suite | undefined;
  readonly world: WorldName;
  readonly variant: string;
  readonly startedMs: number;
  readonly runs: readonly StoredRun[];
  /** The experiments that the command ran or planned to run. */
  readonly names: readonly string[];
}

/** Both `runs` and the result are oldest first. */
export function commandsOf(runs: readonly StoredRun[]): StoredCommand[] {
  return [...group(runs, suiteIdOf).values()].flatMap((ofSuite) =>
    ofSuite.slice(0, 1).map((first) => ({
      suite: first.suite,
      world: askedWorld(first),
      variant: variantOf(first),
      startedMs: Date.parse(first.startedAt),
      runs: ofSuite,
      names: [...new Set([...(first.suite?.plan ?? []).map(({ name }) => name), ...ofSuite.map(({ name }) => name)])],
    })),
  );
}

/** The gaps for planned runs that are not stored. Only the experiments in `names` are checked. */
export function unfinished({ suite, world, runs }: StoredCommand, names: readonly string[]): Gap[] {
  if (!suite) return [];
  // The end of a check writes `notTried` into its runs.
  if (suite.command === 'check' && runs.some((run) => !run.suite?.notTried))
    return [gap('the check was ended before its last drill')];

  const countOf = (some: readonly StoredRun[]): number => some.length + new Set(some.flatMap(prunedFrom)).size;
  const byName = group(runs, ({ name }) => name);
  const missing = suite.plan?.flatMap(({ name, runs: wanted }) => {
    const lacking = names.includes(name) ? wanted - countOf(byName.get(name) ?? []) : 0;
    return lacking <= 0 ? [] : wanted === 1 ? name : `${name} (${lacking} of ${wanted})`;
  });
  const { shard, planned = 0, command } = suite;
  const stored = countOf(runs);
  if (missing ? missing.length === 0 : stored >= planned) return [];
  const subject = shard ? `shard ${shard.index}/${shard.of}` : `the ${command === 'run' ? 'suite' : command}`;
  const count = `${subject} has only ${stored} of its ${pluralise(planned, `${world} run`)}`;
  return [gap(missing ? `${count}, and lacks ${formatList(missing)}` : count)];
}
