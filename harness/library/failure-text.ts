/** The message of a failed assertion. It draws no timeline, whose code would slow the import of the library. */

import { stripVTControlCharacters } from 'node:util';
import type { CheckSummary } from '../commands/check/summary.js';
import { withFullStop } from '../core/primitives/format.js';
import type { StatedDecision } from '../judge/verdict.js';
import type { Judgement, RunResult } from '../kinds/experiment/result.js';
import { describeExits, exitsOfDrills } from '../output/terminal/exits.js';
import { describeFinding } from '../output/terminal/findings.js';
import { blocks, hanging, paragraph } from '../output/terminal/style.js';
import { HOW_TO_ACCEPT } from '../output/text/accepted-errors.js';
import { sanitise } from '../output/timeline/sanitise.js';
import type { AcceptResult } from './accept.js';

/** A drill that was skipped has no folder. */
type AnyRun = Judgement & Partial<Pick<RunResult, 'dir' | 'file'>>;

export function describeFailure(result: RunResult | CheckSummary | AcceptResult): string {
  const text = 'changed' in result ? ofAcceptance(result) : 'runs' in result ? ofCheck(result) : ofRun(result);
  return `${stripVTControlCharacters(text)}\n`;
}

/** Runs that all pass can still be refused, as when they disagree. */
function ofAcceptance(acceptance: AcceptResult): string {
  const refused = acceptance.runs.find(({ verdict }) => verdict === acceptance.verdict);
  return refused ? ofRun(refused) : headline(acceptance.name, acceptance);
}

function ofRun(run: RunResult): string {
  return blocks(
    headline(run.name, run),
    paragraph(sanitise(run.summary)),
    missedLines(run, run.missed),
    baselineLines(run),
    run.acceptWith !== undefined && [paragraph(HOW_TO_ACCEPT), `    ${sanitise(run.acceptWith)}`],
    describeExits(run),
    ...run.findings.map((finding) => describeFinding(finding)),
    folderLines(run),
  );
}

function ofCheck(summary: CheckSummary): string {
  const notPassed = summary.runs.filter(({ verdict }) => verdict !== 'pass' && verdict !== 'skipped');
  return blocks(
    headline('check', summary),
    ...exitsOfDrills(summary.runs).values(),
    ...summary.findings.map((finding) => describeFinding(finding, `in ${finding.drill}`)),
    ...notPassed.map((run) =>
      blocks([
        paragraph(headline(run.name, run)),
        paragraph(sanitise(run.summary)),
        // A drill expects only that findings are absent, and those stand above.
        ...missedLines(
          run,
          run.missed.filter(({ found }) => !found),
        ),
        ...folderLines(run),
      ]),
    ),
  );
}

/** Not wrapped, since a runner's summary shows only the first line. */
function headline(name: string, { verdict, reason }: StatedDecision): string {
  return sanitise(`${verdict.toUpperCase()} ${name}${reason ? `: ${withFullStop(reason)}` : ''}`);
}

function missedLines({ file }: AnyRun, missed: Judgement['missed']): string[] {
  return missed.map(({ key, line, message }) =>
    hanging('missed', sanitise(`${key}: ${message}${file && line ? ` (${file}:${line})` : ''}`)),
  );
}

/** Changed settings are the likeliest reason for a difference. Under `requireBaseline`, the headline has the notices. */
function baselineLines({ baseline, reason = '' }: RunResult): string[] {
  const notices = baseline?.state === 'stale' ? baseline.notices : [];
  return notices.filter((notice) => !reason.includes(notice)).map((notice) => hanging('notice', sanitise(notice)));
}

const folderLines = ({ dir }: AnyRun): string[] => (dir === undefined ? [] : [`  The run's folder: ${sanitise(dir)}`]);
