/** What a report judges: the runs of one pipeline or commit, and what they lack. */
import { group } from 'd3-array';
import type { WorldName } from '../../core/history/events.js';
import { formatList } from '../../core/primitives/format.js';
import { type Gap, gap } from '../../judge/gap.js';
import type { Origin } from '../../kinds/experiment/suite.js';
import { displayPath } from '../files/text-file.js';
import type { Selection } from './find.js';
import { type Latest, lastCommand, latestOf } from './latest.js';
import { askedWorld, isExploring, oldestFirst, PLAIN, type StoredRun, variantOf } from './stored-run.js';
import { isAmongEarlier } from './unreadable.js';

export interface Wanted extends Origin {
  /** If true, runs of another commit are a gap. Otherwise they get a note. */
  readonly requireCommit: boolean;
  readonly strict?: boolean;
  readonly worlds?: readonly WorldName[];
}

export interface RunsToReport extends Latest {
  readonly origin: Origin;
  readonly notes: readonly string[];
}

export function runsToReport({ runs: given, by, names }: Selection, wanted: Wanted): RunsToReport {
  const all = given.toSorted(oldestFirst);
  const readable = all.filter(({ unreadable }) => !unreadable);
  const isArchive = by === 'folder' || by === 'last-command';
  // Runs that were named one by one are judged whatever their pipeline.
  const pipeline =
    by === 'run' ? undefined : (wanted.pipeline ?? (isArchive ? readable.at(-1)?.suite?.pipeline : undefined));
  const ofPipeline = readable.filter(({ suite }) => pipeline === undefined || suite?.pipeline === pipeline);
  const newest = ofPipeline.at(-1);
  const commit = newest ? newest.suite?.commit : wanted.commit;
  const current =
    by === 'last-command'
      ? lastCommand(ofPipeline)
      : ofPipeline.filter((run) => run.suite?.commit === commit || (wanted.worlds?.includes(askedWorld(run)) ?? true));
  const included = new Set(current);
  const earlier = readable.filter((run) => !included.has(run));
  const latest =
    by === 'run' ? { ...latestOf(current, by), gaps: [] } : latestOf(current, by === 'name' ? by : undefined);

  const unreadable = group(
    all.filter((run) => run.unreadable),
    (run) => (isAmongEarlier(run, current, earlier) ? 'earlier' : 'current'),
  );
  const runs = [...latest.runs, ...(unreadable.get('current') ?? [])];
  const gaps = [...latest.gaps];
  const notes = (unreadable.get('earlier') ?? []).map(
    ({ dir }) => `the earlier run ${displayPath(dir)} is left out, because its result.json cannot be read`,
  );

  if (!newest && pipeline !== undefined && names) {
    gaps.push(gap(`pipeline ${pipeline} has no \`run\` of ${formatList(names)} without overrides`, 'nothing-ran'));
  } else if (!newest && pipeline !== undefined) {
    const fix = 'See why its drills stored nothing, or name another with --pipeline';
    gaps.push(gap(`no run of pipeline ${pipeline} is stored. ${fix}`, 'nothing-ran'));
  } else {
    const before =
      by === 'folder' && pipeline !== undefined ? earlier.filter((run) => newest && oldestFirst(run, newest) < 0) : [];
    gaps.push(...missingWorlds(current, before, wanted));
    for (const name of names ?? [])
      if (!runs.some((run) => run.name === name))
        gaps.push(gap(`there is no run of ${name}${pipeline ? ` in pipeline ${pipeline}` : ''}`));
  }

  if (wanted.strict && by !== 'folder')
    for (const [name, ofName] of group(latest.runs, (run) => run.name))
      if (ofName.every(({ suite }) => isExploring(suite)))
        gaps.push(gap(`${name} has only runs of a sweep or a tuning, and --strict requires a \`run\``));

  if (pipeline === undefined) {
    const others = group(
      latest.runs.filter(({ suite }) => suite?.commit && commit && suite.commit !== commit),
      ({ suite }) => suite?.commit,
    );
    for (const [other, old] of others) {
      const which = formatList([...new Set(old.map(({ name, world }) => `${name} (${world})`))]);
      const text = `the newest runs of ${which} are of another commit, ${short(other)}`;
      if (isArchive) gaps.push(gap(`${text}. Run them again`));
      else notes.push(text);
    }
  }
  if (wanted.pipeline === undefined && commit && wanted.commit && commit !== wanted.commit) {
    const text = `these runs are of commit ${short(commit)}, and the current one is ${short(wanted.commit)}`;
    if (wanted.requireCommit && by !== 'run') gaps.push(gap(`${text}. Run the experiments again`));
    else notes.push(text);
  }
  const [shared, ...otherPipelines] = new Set(latest.runs.map(({ suite }) => suite?.pipeline));
  const origin = { pipeline: pipeline ?? (otherPipelines.length === 0 ? shared : undefined), commit };
  return { runs, gaps, notes, origin };
}

const short = (commit = ''): string => commit.slice(0, 12);

/** Every earlier pipeline is looked at, so a world stays missing on the second night too. */
function missingWorlds(
  current: readonly StoredRun[],
  earlier: readonly StoredRun[],
  { worlds: named, strict }: Wanted,
): Gap[] {
  const before = earlier.filter(({ suite }) => suite?.pipeline !== undefined && suite.command === 'run');
  const hasPlain = (runs: readonly StoredRun[]): boolean => runs.some((run) => variantOf(run) === PLAIN);
  return [...new Set(named ?? before.map(askedWorld))].flatMap((world) => {
    const inWorld = (run: StoredRun): boolean => askedWorld(run) === world && (run.suite?.command ?? 'run') === 'run';
    const [now, then] = [current.filter(inWorld), before.filter(inWorld)];
    // A job may always run with overrides. They do not count where earlier pipelines or --strict --worlds ask for more.
    const needsPlain = named ? strict : hasPlain(then);
    if (needsPlain ? hasPlain(now) : now.length > 0) return [];
    const lack = `the ${world} world has no run${now.length > 0 ? ' without overrides' : ''}`;
    if (named) return gap(`${lack}, and --worlds names it`);
    return gap(
      `${lack}, though pipeline ${then.at(-1)?.suite?.pipeline} had. If that is meant, name the worlds to judge with --worlds`,
    );
  });
}
