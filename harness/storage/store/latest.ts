/** Which of many stored runs make up the verdict, and what is missing from them. The rest have been replaced. */
import { basename, sep } from 'node:path';
import { group, zip } from 'd3-array';
import type { Gap } from '../../judge/gap.js';
import { LOCAL_DIR } from '../files/catalog.js';
import { commandsOf, type StoredCommand, unfinished } from './commands.js';
import { shardGaps, splitOf, withoutOldShards } from './shards.js';
import { askedWorld, oldestFirst, PLAIN, type StoredRun, seriesOf, suiteIdOf } from './stored-run.js';

export interface Latest {
  readonly runs: readonly StoredRun[];
  readonly gaps: readonly Gap[];
}

/**
 * Of each experiment, the runs of the last command that set out to run it. `all` is oldest first.
 * With `by`, the user picked these experiments, so the rest of each plan does not count as missing.
 */
export function latestOf(all: readonly StoredRun[], by?: 'name' | 'run'): Latest {
  const only = by !== undefined;
  const stored = commandsOf(withoutCopies(all));
  const commands = only ? stored : withoutOldShards(stored);
  const counting = commands.flatMap((command, index) => {
    const later = commands.slice(index + 1).filter(({ world }) => world === command.world);
    const names = command.names.filter((name) =>
      only ? command.runs.some((run) => run.name === name) : !later.some((next) => replaces(next, command, name)),
    );
    return names.length > 0 ? { command, names } : [];
  });
  const candidates = counting.flatMap(({ command, names }) => command.runs.filter(({ name }) => names.includes(name)));
  // A model runs with the suite of either world, and counts once. Of runs named one by one, the newest command counts.
  const sourceOf = by === 'run' ? suiteIdOf : askedWorld;
  const lastSources = new Map(candidates.map((run) => [seriesOf(run), sourceOf(run)]));
  const splits = group(commands, splitOf);
  const countingSplits = only ? [] : [...new Set(counting.map(({ command }) => splitOf(command)))];
  return {
    runs: candidates.filter((run) => lastSources.get(seriesOf(run)) === sourceOf(run)).sort(oldestFirst),
    gaps: [
      ...countingSplits.flatMap((split) => shardGaps(splits.get(split) ?? [], all)),
      ...counting.flatMap(({ command, names }) =>
        // Without a plan, nothing says which experiments the missing runs were of.
        only && !command.suite?.plan && command.variant === PLAIN ? [] : unfinished(command, names),
      ),
    ],
  };
}

/** Of the runs of one experiment in one world, oldest first, those that no later command replaces. */
export function unreplacedRuns(runs: readonly StoredRun[]): StoredRun[] {
  return commandsOf(runs).flatMap((command, index, all) =>
    command.runs.filter(({ name }) => !all.slice(index + 1).some((later) => replaces(later, command, name))),
  );
}

/** Whether a later command in the same world takes the place of the earlier one's runs of an experiment. */
function replaces(later: StoredCommand, earlier: StoredCommand, name: string): boolean {
  const inOnePipeline = later.suite?.pipeline !== undefined && later.suite.pipeline === earlier.suite?.pipeline;
  const differ = (key: 'folder' | 'runner'): boolean =>
    later.suite?.[key] !== earlier.suite?.[key] &&
    (inOnePipeline || Boolean(later.suite?.[key] && earlier.suite?.[key]));
  if (differ('folder') || (differ('runner') && earlier.suite?.command !== 'accept')) return false;
  if (inOnePipeline && shareOnlyName(later, earlier, name)) return false;
  if (inOnePipeline && later.variant === earlier.variant) return isRetry(later, earlier, name);
  // All that a pipeline runs is meant to be judged. Outside one, a plain `run` replaces runs with overrides.
  const replacesVariant = later.variant === PLAIN && (!inOnePipeline || earlier.suite?.command === 'accept');
  if (later.variant !== earlier.variant && !replacesVariant) return false;
  if (later.names.includes(name)) return true;
  if (inOnePipeline || !later.suite?.whole) return false;

  const inOneSplit = splitOf(later) !== undefined && splitOf(later) === splitOf(earlier);
  const ofSameProject = (earlier.suite?.project ?? later.suite.project) === later.suite.project;
  const wasInSuite =
    earlier.suite?.whole || earlier.runs.some((run) => run.name === name && run.file?.startsWith(LOCAL_DIR + sep));
  return !inOneSplit && ofSameProject && Boolean(wasInSuite);
}

/** Every check has drills of the same names, whatever its program and options. Files in two folders may share a name too. */
function shareOnlyName(later: StoredCommand, earlier: StoredCommand, name: string): boolean {
  const identityOf = ({ suite, runs }: StoredCommand): (string | undefined)[] => [
    suite?.subject ?? runs.find((run) => run.name === name)?.file,
    suite?.options,
  ];
  const differ = zip(identityOf(later), identityOf(earlier)).some(([one, other]) => one && other && one !== other);
  return later.variant === earlier.variant && differ;
}

/** Whether the later command ran the same experiments, this one at least as often and as strictly. */
function isRetry(later: StoredCommand, earlier: StoredCommand, name: string): boolean {
  const repeats = ({ suite }: StoredCommand): number => suite?.plan?.find((each) => each.name === name)?.runs ?? 1;
  const strictness = ({ suite, runs }: StoredCommand): number =>
    suite?.strict ? 2 : Number(runs.some(({ gates }) => gates.baseline?.required));
  return (
    later.names.toSorted().join('/') === earlier.names.toSorted().join('/') &&
    repeats(later) >= repeats(earlier) &&
    strictness(later) >= strictness(earlier)
  );
}

/** The runs of the newest command, and of the other shards if it was one. */
export function lastCommand(all: readonly StoredRun[]): StoredRun[] {
  const commands = commandsOf(all);
  const newest = commands.find(({ runs }) => runs.at(-1) === all.at(-1));
  const split = newest && splitOf(newest);
  return commands
    .filter((command) => command === newest || (split !== undefined && splitOf(command) === split))
    .flatMap(({ runs }) => runs)
    .sort(oldestFirst);
}

export function withoutCopies(runs: readonly StoredRun[]): StoredRun[] {
  const identity = (run: StoredRun): string => `${suiteIdOf(run)} ${run.startedAt} ${run.suite && basename(run.dir)}`;
  return [...new Map(runs.map((run) => [identity(run), run])).values()];
}
