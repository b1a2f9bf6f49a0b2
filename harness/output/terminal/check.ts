import type { DrillResult } from '../../commands/check/drill-result.js';
import type { DrillSelection } from '../../commands/check/selection.js';
import type { CheckSummary } from '../../commands/check/summary.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import { errorName } from '../../judge/baseline/error-names.js';
import { uncomparedRowNotices } from '../../judge/uncompared-rows.js';
import { sanitise } from '../timeline/sanitise.js';
import { describeDrills } from './drill-row.js';
import { describeLostWrites, describeRejections } from './evidence.js';
import { exitsOfDrills } from './exits.js';
import { describeFinding } from './findings.js';
import { noticeLines, verdictLine } from './run.js';
import { blocks, colour, hanging, paragraph } from './style.js';
import { drawTimeline } from './timeline.js';

/** The drills, then each finding after the exits of the drill that showed it. An error has that drill's timeline too. */
export function describeCheck(
  summary: CheckSummary,
  results: readonly DrillResult[],
  lackingOptions?: DrillSelection['lackingOptions'],
): string {
  const runs = results.flatMap((drill) => ('run' in drill ? drill.run : []));
  const exits = exitsOfDrills(summary.runs);
  const exitsIn = (name: string): string => {
    const drilled = results.find(({ drill }) => drill.name === name);
    return blocks(exits.get(name), drilled && exits.get(name) && adviceOnExit(drilled));
  };
  const withoutFindings = summary.runs.filter(({ findings }) => findings.length === 0);
  // An accepted error gets one line, so that a new one stands out.
  const accepted = summary.findings.filter(({ acceptedBy }) => acceptedBy === 'baseline');
  const others = summary.findings.filter((finding) => !accepted.includes(finding));
  const shown = others.map((finding, index, all) => {
    const run = runs.find(({ result }) => result.name === finding.drill);
    const isFirstOfDrill = all.findIndex(({ drill }) => drill === finding.drill) === index;
    const timeline =
      run &&
      isFirstOfDrill &&
      finding.severity === 'error' &&
      run.history.requests.length > 0 &&
      drawTimeline(run.experiment, run.history);
    const evidence = run && isFirstOfDrill ? [describeRejections(run.result), describeLostWrites(run.result)] : [];
    return blocks(
      isFirstOfDrill && exitsIn(finding.drill),
      describeFinding(finding, `in ${finding.drill}`),
      timeline,
      ...evidence,
    );
  });
  const worst = others.find(({ severity }) => severity !== 'note');
  return blocks(
    describeDrills(
      results,
      summary.ignored.map(({ code }) => code),
    ),
    ...withoutFindings.map(({ name }) => exitsIn(name)),
    ...shown,
    listed(
      'Accepted:',
      accepted.map(({ code, drill, message }) => `${code}, in ${drill}: ${sanitise(message)}`),
    ),
    listed(
      'Gone:',
      summary.gone.map((gone) => `${sanitise(errorName(gone))}, from ${gone.drill}`),
    ),
    listed(
      'Ignored:',
      summary.ignored.map(({ code, drill }) => `${code} (${drill ? `found in ${drill}` : 'not found'})`),
    ),
    noticeLines({ notices: uncomparedRowsIn(summary) }),
    describeNotTried(summary, lackingOptions),
    mapDefined(aboutBaseline(summary), (text) => paragraph(sanitise(text))),
    [
      verdictLine(summary),
      ...(worst ? [`  ${colour.dim(`For fixes by language: exitdrill explain ${worst.code}`)}`] : []),
    ],
    describeSuggestions(summary),
  );
}

/** The drills that only lack an option are the same in most checks, so the options stand for them. */
function describeNotTried(
  { notTried }: CheckSummary,
  lackingOptions?: DrillSelection['lackingOptions'],
): string | false {
  const usages = [...(lackingOptions?.values() ?? [])].flatMap((usage) => usage.split(', or '));
  const options = [...new Set(usages.map((usage) => usage.replace(/ [A-Z]+$/, '')))];
  const items = [
    ...notTried.filter((each) => !lackingOptions?.has(each)),
    ...(options.length > 0 ? [`what needs ${options.join(', ')}`] : []),
  ];
  return items.length > 0 && hanging('Not tried:', colour.dim(sanitise(items.join('; '))));
}

/** Once for each invariant, since every drill asks it. */
function uncomparedRowsIn({ runs }: CheckSummary): string[] {
  const all = runs.flatMap(({ invariants = [] }) => invariants.filter(({ printedRows }) => printedRows));
  return uncomparedRowNotices([...new Map(all.map((each) => [each.name, each])).values()]);
}

function describeSuggestions({ suggestions }: CheckSummary): string[] | false {
  const width = Math.max(...suggestions.map(({ option }) => option.length));
  const rows = suggestions.map(({ option, tries }) => hanging(option.padEnd(width), colour.dim(tries), 4));
  return rows.length > 0 && [paragraph('To test more, add:'), ...rows];
}

const listed = (heading: string, items: readonly string[]): string[] | false =>
  items.length > 0 && [paragraph(heading), ...items.map((item) => hanging(colour.dim('-'), item, 4))];

function aboutBaseline({ baseline, verdict, gone }: CheckSummary): string | undefined {
  if (!baseline) return undefined;
  const { file, written, reason } = baseline;
  if (written) return `Wrote ${file}. Commit it, and later checks fail only on new errors.`;
  if (reason) return `Nothing was accepted, and ${file} was not written: ${reason}.`;
  const next =
    verdict === 'fail'
      ? ' Fix what is new, or add it with --accept.'
      : gone.length > 0
        ? ' Use --accept to remove what is gone, so that it cannot come back unnoticed.'
        : '';
  return `Compared with ${file}.${next}`;
}

function adviceOnExit(drilled: DrillResult): string | undefined {
  if (!('run' in drilled) || drilled.run.result.verdict === 'pass') return undefined;
  const died = drilled.run.history.generations.find(({ exit, signals }) => exit && signals.length === 0);
  const advice = died?.exit && drilled.drill.adviceOnExit?.(died.exit);
  return advice && paragraph(advice);
}
