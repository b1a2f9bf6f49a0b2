import { formatNumber, sentence, withFullStop } from '../../core/primitives/format.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { findingLabel } from '../text/accepted-errors.js';
import { describeJudged, describeRegression, noticesOf, type SuiteSummary, titleOf } from '../text/suite-summary.js';
import { wordFor } from '../timeline/badges.js';
import { outcomeCounts, sourceOf } from '../timeline/outcomes.js';
import { sanitise } from '../timeline/sanitise.js';
import { blocks, colour, hanging, OUTCOME_PAINT, SEVERITY_PAINT, verdictWord } from './style.js';
import { table } from './table.js';

export function describeSuite(summary: SuiteSummary): string {
  const { verdict, runs, gaps, trends, notes } = summary;
  const bothWorlds = new Set(runs.map(sourceOf)).size > 1;
  const label = (run: RunResult): string =>
    sanitise(titleOf(run)) + (bothWorlds ? colour.dim(` (${sourceOf(run)})`) : '');
  const rows = runs.map((run) => [
    label(run),
    verdictWord(run.verdict) + (run.retried ? ' (retried)' : ''),
    outcomeCounts(run)
      .flatMap(({ outcome, look, count }) =>
        count > 0 ? OUTCOME_PAINT[look](`${formatNumber(count)} ${wordFor(outcome)}`) : [],
      )
      .join(', '),
    run.findings.map((finding) => SEVERITY_PAINT[finding.severity](findingLabel(finding))).join(', '),
  ]);
  const regressions = trends.flatMap((trend) => {
    const regression = describeRegression(trend);
    return regression && trend.firstBad ? hanging(colour.bold(label(trend.firstBad)), sanitise(regression)) : [];
  });
  // Repeats say the same, so each line is given once.
  const notices = [
    ...new Set(
      runs.flatMap((run) => noticesOf(run).map((notice) => `${label(run)}: ${sanitise(withFullStop(notice))}`)),
    ),
    ...notes.map((note) => sanitise(sentence(note))),
  ].map((text) => hanging(colour.yellow('notice'), text));
  return blocks(
    runs.length > 0 && table(['experiment', 'verdict', 'outcomes', 'findings'], rows),
    runs.flatMap((run) => (run.reason ? hanging(colour.bold(label(run)), sanitise(withFullStop(run.reason))) : [])),
    notices,
    regressions,
    hanging(
      verdictWord(verdict),
      sanitise([describeJudged(summary), ...gaps.map(({ reason }) => sentence(reason))].join(' ')),
    ),
  );
}
