import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findRuns, ownRuns, stands } from '../archive/find.js';
import { lastCommand, latestOf, withoutCopies } from '../archive/latest.js';
import { reopen } from '../archive/reopen.js';
import { oldestFirst, type StoredRun, seriesOf } from '../archive/stored-run.js';
import { type Trend, trendsOf } from '../archive/trend.js';
import { writeWhole } from '../history/whole-file.js';
import { worstFirst } from '../judge/result.js';
import { type Exhibit, exhibitOf } from '../report/html/exhibit.js';
import { htmlPage } from '../report/html/page.js';
import { plain } from '../report/plain-text.js';
import { reviewOf } from '../report/review.js';
import { describeSuite } from '../report/terminal/suite.js';
import { EXIT, exitCodeOf } from './exit-codes.js';
import type { CommonOptions } from './options.js';
import { print, printJson, warn } from './output.js';
import { checkWritable, filesWanted, type PublishOptions, publish } from './publish.js';

interface Options extends CommonOptions, PublishOptions {
  readonly out?: string;
  readonly allowInconclusive?: boolean;
}

/** Beyond this many runs, the best ones have a row in the table and no timeline. */
const MOST_TIMELINES = 200;

export async function main(references: string[], options: Options, signal: AbortSignal): Promise<number> {
  const { results, out = join(results, 'report.html') } = options;
  const typed = findRuns(references, results);
  const given = references.length > 0 ? typed.toSorted(oldestFirst) : ownRuns(results).filter(stands);
  if (given.length === 0) return nothingStored(options);
  checkWritable([['out', out], ...filesWanted(options)]);

  const latest = latestOf(references.length > 0 ? given : lastCommand(given));
  const all = withoutCopies(given);
  // Two runs are laid side by side, even if one of them is only history.
  const shown = typed.length === 2 && all.length === 2 ? typed : latest.runs;
  const drawn = new Set(shown.toSorted(worstFirst).slice(0, MOST_TIMELINES));
  const exhibits = new Map<string, Exhibit>();
  for (const stored of shown) {
    if (signal.aborted) return EXIT.inconclusive;
    // If another command prunes it meanwhile, its stored result must do.
    const reopened = await reopen(stored).catch((error) =>
      existsSync(stored.dir) ? Promise.reject(error) : { result: stored },
    );
    exhibits.set(stored.dir, exhibitOf(reopened, drawn.has(stored)));
  }

  const judged = (stored: StoredRun): Exhibit['result'] => exhibits.get(stored.dir)?.result ?? stored;
  const series = new Set(latest.runs.map(seriesOf));
  const trends = trendsOf(all.filter((run) => series.has(seriesOf(run))).map(judged));
  const review = reviewOf(latest.runs.map(judged), latest.gaps, trends);
  writeWhole(out, htmlPage(review, [...exhibits.values()]));

  if (options.json)
    printJson({
      verdict: review.verdict,
      reason: review.gaps.join('; ') || undefined,
      runs: review.runs,
      report: out,
      firstBad: firstBadRuns(review.trends),
    });
  else print(`\n${describeSuite(review)}\n\nWrote ${plain(out)}`);
  await publish(review, options);
  return exitCodeOf(
    [...review.runs, ...review.gaps.map(() => ({ verdict: 'inconclusive' as const }))],
    options.allowInconclusive && review.gaps.length === 0,
  );
}

function firstBadRuns(trends: readonly Trend[]): object[] {
  return trends.flatMap(({ name, world, firstBad, mended }) =>
    firstBad && !mended
      ? { name, world, dir: firstBad.dir, startedAt: firstBad.startedAt, commit: firstBad.suite?.commit ?? null }
      : [],
  );
}

function nothingStored({ results, json }: Options): number {
  const reason = `there is no stored run under ${join(results, 'runs')}`;
  warn(`Nothing to report: ${plain(reason)}. Run an experiment first, or name a folder.`);
  if (json) printJson({ verdict: 'inconclusive', reason, runs: [] });
  return EXIT.inconclusive;
}
