import type { Acceptance } from '../../commands/run/accept.js';
import { formatList } from '../../core/primitives/format.js';
import { WHEN_LESS_BUSY } from '../../judge/disturbance.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { displayPath } from '../../storage/files/text-file.js';
import { sanitise } from '../timeline/sanitise.js';
import { findingHeading } from './findings.js';
import { differenceLine, heading, noticeLines, verdictLine } from './run.js';
import { colour, paragraph } from './style.js';

export function describeAcceptance(acceptance: Acceptance, run: Pick<RunResult, 'name' | 'kind' | 'world'>): string[] {
  const { verdict, changed, file, differences, findings, leftOut, fromBusyRuns } = acceptance;
  if (verdict !== 'pass') return [`${heading(run)} not accepted`, verdictLine(acceptance)];
  const notices = [
    leftOut &&
      `the machine was busy, so the baseline keeps its earlier ranges for ${formatList(leftOut)}. To renew them, accept again ${WHEN_LESS_BUSY}`,
    fromBusyRuns &&
      `the machine was busy, so the ranges of ${formatList(fromBusyRuns)} are wide, and may let a regression pass. To narrow them, accept again ${WHEN_LESS_BUSY}`,
  ];
  return [
    `${heading(run)} ${changed ? colour.green('accepted') : 'unchanged'}: ${sanitise(displayPath(file))}`,
    ...differences.map(differenceLine),
    ...findings.flatMap((finding) => [
      `  ${findingHeading(finding)}  ${colour.dim('accepted, so it fails no later run')}`,
      paragraph(sanitise(finding.message), 4),
    ]),
    ...noticeLines({ notices: notices.filter((notice) => notice !== undefined) }),
  ];
}
