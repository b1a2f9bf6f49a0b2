import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type Rejudged, rejudge, withoutEvidence } from '../../commands/run/rejudge.js';
import { commitOfCi, currentOrigin } from '../../commands/run/suite-info.js';
import type { WorldName } from '../../core/history/events.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { type Gap, gap } from '../../judge/gap.js';
import { worstFirst } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { orphanBaseline } from '../../kinds/experiment/strict.js';
import { htmlPage } from '../../output/html/page.js';
import { type RunView, runViewOf } from '../../output/html/run-view.js';
import { firstCrash } from '../../output/terminal/exits.js';
import { blocks } from '../../output/terminal/style.js';
import { describeSuite } from '../../output/terminal/suite.js';
import { summariseSuite } from '../../output/text/suite-summary.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { writeFileAtomically } from '../../storage/files/atomic-write.js';
import { displayPath } from '../../storage/files/text-file.js';
import { jobLabeller } from '../../storage/store/ci-jobs.js';
import { coverageOf } from '../../storage/store/coverage.js';
import { findRuns, runsInResultsDir, type Selection } from '../../storage/store/find.js';
import { withoutCopies } from '../../storage/store/latest.js';
import { runsToReport } from '../../storage/store/runs-to-report.js';
import { isFinalAttempt, oldestFirst, type StoredRun, seriesOf } from '../../storage/store/stored-run.js';
import { type Trend, trendsOf } from '../../storage/store/trend.js';
import { EXIT, exitCodeOfSuite } from '../exit-codes.js';
import { nothingFound } from '../experiments.js';
import type { CommonOptions } from '../options.js';
import { print, printJson } from '../output.js';
import { checkWritable } from '../output-files.js';
import { printNoise } from '../print-noise.js';
import { documentOf, filesWanted, type PublishOptions, publish } from '../publish.js';

interface Options extends CommonOptions, PublishOptions {
  readonly out?: string;
  readonly pipeline?: string;
  readonly worlds?: readonly WorldName[];
  readonly strict?: boolean;
  readonly allowInconclusive?: boolean;
}

/** Beyond this many runs, the best ones have a row in the table and no timeline. */
const MOST_TIMELINES = 200;

export async function main(references: string[], options: Options, signal: AbortSignal): Promise<number> {
  const { results, out = join(results, 'report.html'), strict = false, worlds } = options;
  const current = currentOrigin();
  const pipeline = options.pipeline || current.pipeline;
  const selection: Selection =
    references.length > 0
      ? findRuns(references, results, pipeline)
      : { runs: runsInResultsDir(results).filter(isFinalAttempt), by: pipeline || worlds ? 'folder' : 'last-command' };
  const isEmpty = selection.runs.length === 0 && pipeline === undefined;
  const nothingStored = `there is no stored run under ${join(results, 'runs')}`;
  if (isEmpty && filesWanted(options).length === 0 && options.out === undefined)
    return nothingFound(options.json, nothingStored, 'Run an experiment first, or name a folder.', 'Nothing to report');
  checkWritable([['out', out], ...filesWanted(options)]);

  const toReport = runsToReport(selection, {
    pipeline,
    commit: pipeline === current.pipeline ? current.commit : undefined,
    requireCommit: strict || commitOfCi() !== undefined,
    strict,
    worlds,
  });
  const all = withoutCopies(selection.runs.filter(({ unreadable }) => !unreadable).sort(oldestFirst));
  // Two runs are laid side by side, even if one of them is only history.
  const isPair = references.length > 0 && selection.runs.length === 2 && all.length === 2 && toReport.runs.length > 0;
  const shown = isPair ? selection.runs : toReport.runs;
  const drawn = new Set(shown.toSorted(worstFirst).slice(0, MOST_TIMELINES));
  const labelled = jobLabeller(shown);
  const views = new Map<string, RunView>();
  for (const run of shown) {
    const stored = labelled(run);
    // Let the event loop turn, so that a signal is handled.
    await setImmediate();
    if (signal.aborted) return EXIT.inconclusive;
    const rejudged = await rejudge(stored, strict).catch((error) => afterFailure(stored, error, selection));
    views.set(stored.dir, runViewOf(rejudged, drawn.has(run) ? drawn.size : 0));
  }
  await setImmediate();
  if (signal.aborted) return EXIT.inconclusive;

  const judged = (stored: StoredRun): RunResult => views.get(stored.dir)?.result ?? labelled(stored);
  const runs = toReport.runs.map(judged);
  const series = new Set(toReport.runs.map(seriesOf));
  const newest = toReport.runs.toSorted(oldestFirst).at(-1);
  // A name selects its newest runs only, and the trend needs the earlier ones.
  const past =
    selection.by === 'name'
      ? withoutCopies(runsInResultsDir(results).filter((run) => isFinalAttempt(run) && !run.unreadable))
      : all;
  const trends = trendsOf(
    past.filter((run) => series.has(seriesOf(run)) && newest && oldestFirst(run, newest) <= 0).map(judged),
    runs,
  );
  const coverage =
    strict && selection.by === 'folder'
      ? coverageOf(toReport.runs, results, worlds !== undefined)
      : { gaps: [], orphans: [] };
  const orphans =
    selection.names || selection.by === 'run'
      ? []
      : runs.flatMap(({ suite }) => ((strict || suite?.strict) && suite?.orphans) || []);
  const gaps = [
    ...(isEmpty ? [gap(nothingStored, 'nothing-ran')] : toReport.gaps),
    ...runs.flatMap(unfinishedRun),
    ...coverage.gaps,
    ...[...new Set([...orphans, ...coverage.orphans])].map(orphanBaseline),
  ];
  const summary = summariseSuite(runs, { gaps, trends, origin: toReport.origin, notes: toReport.notes });
  writeFileAtomically(out, htmlPage(summary, [...views.values()]));

  if (options.json) printJson({ ...documentOf(summary), report: out, firstBad: firstBadRuns(summary.trends) });
  else print(`\n${blocks(firstCrash(summary.runs), describeSuite(summary))}\n\nWrote ${sanitise(out)}`);
  printNoise(summary.runs, options);
  await publish(summary, options);
  return exitCodeOfSuite(summary, options.allowInconclusive);
}

/** A run that cannot be judged again is an error only if the user named it. */
function afterFailure(stored: StoredRun, error: Error, { by }: Selection): Rejudged {
  // A concurrent `prune` may have removed the run.
  if (!existsSync(stored.dir)) return { result: stored };
  if (by === 'run') throw error;
  const { message } = error;
  return withoutEvidence(
    stored,
    error instanceof BadInputError ? message : `its stored events cannot be judged (${message})`,
  );
}

/** An unreadable or unfinished run is a gap, so --allow-inconclusive does not excuse it. */
function unfinishedRun({ dir, ending, reasonCode }: RunResult): Gap[] {
  if (reasonCode === 'unreadable-run') return [gap(`the run ${displayPath(dir)} cannot be read`, reasonCode)];
  return ending === 'cut-off' || ending === 'interrupted'
    ? [gap(`the run ${displayPath(dir)} did not finish`, ending)]
    : [];
}

function firstBadRuns(trends: readonly Trend[]): object[] {
  return trends.flatMap(({ name, world, firstBad, recoveredRun }) =>
    firstBad && !recoveredRun
      ? { name, world, dir: firstBad.dir, startedAt: firstBad.startedAt, commit: firstBad.suite?.commit ?? null }
      : [],
  );
}
