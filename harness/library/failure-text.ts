/** The message of a failed assertion. It draws no timeline, whose code would slow the import of the library. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { CheckSummary } from '../commands/check/summary.js';
import { withFullStop } from '../core/primitives/format.js';
import type { StatedDecision } from '../judge/verdict.js';
import type { Judgement, RunResult } from '../kinds/experiment/result.js';
import { describeFinding } from '../output/terminal/findings.js';
import { blocks, hanging, paragraph } from '../output/terminal/style.js';
import { HOW_TO_ACCEPT } from '../output/text/accepted-errors.js';
import { sanitise } from '../output/timeline/sanitise.js';
import { RUN_FILES } from '../storage/store/run-folder.js';

const LOG_LINES_SHOWN = 12;

/** A drill that was skipped has no folder. */
type AnyRun = Judgement & Partial<Pick<RunResult, 'dir' | 'file'>>;

export function describeFailure(result: RunResult | CheckSummary): string {
  return `${stripVTControlCharacters('runs' in result ? ofCheck(result) : ofRun(result))}\n`;
}

function ofRun(run: RunResult): string {
  return blocks(
    headline(run.name, run),
    paragraph(sanitise(run.summary)),
    missedLines(run, run.missed),
    run.acceptWith !== undefined && [paragraph(HOW_TO_ACCEPT), `    ${sanitise(run.acceptWith)}`],
    ...run.findings.map((finding) => describeFinding(finding)),
    evidence(run),
  );
}

function ofCheck(summary: CheckSummary): string {
  const notPassed = summary.runs.filter(({ verdict }) => verdict !== 'pass' && verdict !== 'skipped');
  return blocks(
    headline('check', summary),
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
        ...evidence(run),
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

function evidence({ lastLogLines, dir }: AnyRun): string[] {
  const lines = lastLogLines ?? (dir === undefined ? [] : endOfLog(dir));
  return [
    ...(lines.length > 0 ? ["  The worker's last lines:"] : lastLogLines ? ['  The worker wrote no output.'] : []),
    ...lines.map((line) => `  │ ${sanitise(line)}`),
    ...(dir === undefined ? [] : [`  The run's folder: ${sanitise(dir)}`]),
  ];
}

/** A result holds the last lines only if the worker never served. */
function endOfLog(dir: string): string[] {
  try {
    return readFileSync(join(dir, RUN_FILES.log), 'utf8').split('\n').filter(Boolean).slice(-LOG_LINES_SHOWN);
  } catch {
    return [];
  }
}
