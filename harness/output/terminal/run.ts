import { describeGoal } from '../../commands/hunt/goal.js';
import { withDigestsNamed } from '../../core/config/secrets/digests.js';
import type { History } from '../../core/history/history.js';
import { formatNumber, pluralise, sentence, withFullStop } from '../../core/primitives/format.js';
import { valueAt } from '../../core/primitives/key-path.js';
import { inLanguage } from '../../core/primitives/label.js';
import { type Comparison, type Difference, describeDifference } from '../../judge/baseline/compare.js';
import { expectsFailure } from '../../judge/expectations.js';
import { INSPECTED, OF_SITES } from '../../judge/metric.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { kindNamed, METRICS } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { shown } from '../../kinds/experiment/shown.js';
import { displayPath } from '../../storage/files/text-file.js';
import { HOW_TO_ACCEPT } from '../text/accepted-errors.js';
import { briefSteps, describeBrokenFlows } from '../text/flows.js';
import { describeRetry, describeUngated } from '../text/suite-summary.js';
import { wordFor } from '../timeline/badges.js';
import { outcomeCounts, sourceOf } from '../timeline/outcomes.js';
import { sanitise } from '../timeline/sanitise.js';
import { describeInvariants, describeLostWrites, describeRejections } from './evidence.js';
import { describeExits } from './exits.js';
import { describeFinding } from './findings.js';
import { describeImport } from './imported.js';
import { METRIC_MEANINGS } from './metric-meanings.js';
import { describeRows } from './rows.js';
import { blocks, colour, hanging, OUTCOME_PAINT, paragraph, verdictWord } from './style.js';
import { drawTimeline } from './timeline.js';

export const DIRECTION_PAINT = { worse: colour.red, better: colour.green, changed: colour.yellow } as const;

export function describeRun(experiment: Experiment, history: History, result: RunResult): string {
  const description = inLanguage(shown(experiment).settings.description);
  const overrides = result.suite?.overrides && `With ${withDigestsNamed(result.suite.overrides.join(' '))}`;
  const loaded = result.metrics[experiment.definition.unit.total] !== 0;
  return blocks(
    [
      heading(result),
      ...[overrides, description].flatMap((text) => (text ? paragraph(colour.dim(sanitise(text)), 0) : [])),
    ],
    result.imported && describeImport(result.imported),
    loaded && [`  ${counts(result)}`, ...otherMetrics(result)],
    loaded && drawTimeline(experiment, history),
    result.sites && describeRows(result.sites),
    result.replicas && describeRows(result.replicas),
    result.routes && describeRows(result.routes),
    result.steps && describeRows(briefSteps(result.steps)),
    loaded && paragraph(sanitise(result.summary)),
    result.brokenFlows?.map((group) => paragraph(sanitise(describeBrokenFlows(group)), 4)),
    describeExits(result),
    describeRejections(result),
    describeLostWrites(result),
    describeInvariants(result),
    ...result.findings.map((finding) => describeFinding(finding)),
    result.baseline && baselineLines(result.baseline),
    noticeLines(result),
    [
      verdictLine({ ...result, reason: result.reason ?? whyPassed(experiment, result) }),
      ...acceptLines(result),
      ...remarks(result, history).map((remark) => paragraph(colour.dim(remark))),
      `  ${colour.dim(`Stored in ${sanitise(displayPath(result.dir))}`)}`,
    ],
  );
}

/** For a repeat that has nothing new to show. */
export function describeRunBriefly(result: RunResult): string {
  return [`${heading(result)}  ${counts(result)}  ${verdictWord(result.verdict)}`, ...noticeLines(result)].join('\n');
}

export function noticeLines({ notices = [] }: Pick<RunResult, 'notices'>): string[] {
  return notices.map((notice) => hanging(colour.yellow('notice'), sanitise(withFullStop(notice))));
}

export function verdictLine({ verdict, reason }: Pick<RunResult, 'verdict' | 'reason'>): string {
  return hanging(verdictWord(verdict), sanitise(withFullStop(reason ?? '')));
}

/** The line is not wrapped, so that it can be pasted. */
function acceptLines({ acceptWith }: RunResult): string[] {
  return acceptWith ? [paragraph(HOW_TO_ACCEPT), `    ${sanitise(acceptWith)}`] : [];
}

export function differenceLine(difference: Difference): string {
  return `    ${DIRECTION_PAINT[difference.direction](difference.direction.padEnd(8))}${describeDifference(difference)}`;
}

export function heading(run: Pick<RunResult, 'name' | 'kind' | 'world'>): string {
  return `${colour.bold(sanitise(run.name))} ${colour.dim(`(${sourceOf(run)})`)}`;
}

function counts(result: RunResult): string {
  const { total } = kindNamed(result.kind).unit;
  const parts = outcomeCounts(result).map(({ outcome, look, count }) =>
    (count > 0 ? OUTCOME_PAINT[look] : colour.dim)(`${formatNumber(count)} ${wordFor(outcome)}`),
  );
  const byCause = Object.entries(result.causes).map(
    ([cause, times]) => `${formatNumber(times)} ${cause}${cause === 'closed' ? ' with no response' : ''}`,
  );
  const count = Number(result.metrics[total]);
  const all = `${pluralise(count, total.replace(/s$/, ''), total)}: ${parts.join(', ')}`;
  return byCause.length > 0 ? `${all} (${byCause.join(', ')})` : all;
}

function otherMetrics({ kind = 'http', metrics }: RunResult): string[] {
  const { total, outcomes } = kindNamed(kind).unit;
  const counted = [total, ...Object.keys(outcomes)];
  const shown = Object.entries(metrics).filter(
    ([name, value]) =>
      (value || name.startsWith(INSPECTED)) &&
      !counted.includes(name) &&
      !name.startsWith(OF_SITES) &&
      METRICS[name]?.varies !== 'harness',
  );
  const nameWidth = Math.max(...shown.map(([name, value]) => `${name} ${value}`.length));
  return shown.map(([name, value]) => {
    const meaning = METRIC_MEANINGS[name] ?? METRICS[name]?.label.en.replace(/ \(\w+\)$/, '').toLowerCase() ?? '';
    return hanging(`${name} ${value}`.padEnd(nameWidth), colour.dim(meaning), 4);
  });
}

/** Why a run that lost work, or that shows an error, passes all the same. */
function whyPassed(experiment: Experiment, result: RunResult): string | undefined {
  if (result.verdict !== 'pass') return undefined;
  const { settings } = experiment;
  const expected = describeGoal({
    ...settings.expect,
    ...(result.world === 'simulated' ? (valueAt(settings, ['sim', 'expect']) as object) : {}),
  });
  const hasLosses =
    outcomeCounts(result)
      .slice(1)
      .some(({ count }) => count > 0) || result.findings.some(({ severity }) => severity === 'error');
  if (!hasLosses) return undefined;
  if (expectsFailure(experiment, result.world))
    return 'The experiment sets out to show this loss or finding. The run went as its "expect" says, so it passes';
  if (result.findings.some(({ acceptedBy }) => acceptedBy)) return 'Every error above is accepted';
  return expected.length > 0
    ? 'Everything in the experiment\'s "expect" holds. It does not forbid the losses above'
    : 'The experiment has no "expect" that would rule out what is shown above';
}

function baselineLines({ state, differences, ungated, notices }: Comparison): string[] {
  const compared = ungated.length > 0 ? 'The metrics that were compared' : 'The metrics';
  const heading =
    differences.length > 0
      ? 'Against the baseline:'
      : `${compared} match the baseline, which is the stored result of an earlier run.`;
  const wasCompared = state !== 'missing' && (state !== 'incomplete' || differences.length > 0);
  const ofUngated = `${sentence(describeUngated(ungated))} \`exitdrill accept\` adds them.`;
  return [
    ...(wasCompared ? [paragraph(heading), ...differences.map(differenceLine)] : []),
    ...(ungated.length > 0 ? [paragraph(colour.dim(ofUngated))] : []),
    ...noticeLines({ notices: notices.map(sentence) }),
  ];
}

function remarks({ retried, earlierAttempts }: RunResult, { unsettled }: History): string[] {
  return [
    ...(retried ? [describeRetry(earlierAttempts)] : []),
    ...(unsettled > 0 ? [`${pluralise(unsettled, 'request was', 'requests were')} still open, and not counted.`] : []),
  ];
}
