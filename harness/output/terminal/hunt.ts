import type { Hunted } from '../../commands/hunt/hunt.js';
import type { Run } from '../../commands/run/attempt.js';
import { formatDuration, formatNumber, withFullStop } from '../../core/primitives/format.js';
import { displayPath } from '../../storage/files/text-file.js';
import { counterexampleLines, describeLimits, describeRepeats, describeTrials } from '../text/hunt-text.js';
import { sanitise } from '../timeline/sanitise.js';
import { describeExits } from './exits.js';
import { describeFinding } from './findings.js';
import { verdictLine } from './run.js';
import { describeStepsTried } from './steps.js';
import { blocks, colour, hanging, paragraph } from './style.js';
import { table } from './table.js';
import { drawTimeline } from './timeline.js';

export function describeHunt({ hunt, run, ...outcome }: Hunted<Run>, saved: string | undefined): string {
  const { counterexample, coverage, notTried } = hunt;
  const limits = describeLimits(hunt);
  const rows = coverage.map(({ fault, held, widestGapMs }) => [
    sanitise(fault),
    formatNumber(held),
    formatDuration(widestGapMs),
  ]);
  const failedAtStep = hunt.steps?.some(({ failure }) => failure) && coverage.length === 0;
  const found = counterexample &&
    !failedAtStep &&
    run && [
      [
        paragraph(`${colour.bold('Counterexample')}: the goal is missed under these faults.`),
        ...counterexampleLines(counterexample).map((line) => `    ${sanitise(line)}`),
      ].join('\n'),
      paragraph(describeRepeats(counterexample, run.result.world)),
      drawTimeline(run.experiment, run.history),
      paragraph(sanitise(run.result.summary)),
      describeExits(run.result),
      // The hunt itself accepts errors, so that only its goal decides.
      ...run.result.findings
        .filter(({ severity }) => severity === 'error')
        .map((finding) => describeFinding({ ...finding, acceptedBy: undefined })),
    ];
  const next = [
    saved !== undefined && `Saved. \`exitdrill run ${saved}\` fails until the service is fixed.`,
    counterexample && saved === undefined && '--save FILE writes a counterexample as an experiment.',
    run &&
      (rows.length > 0 || failedAtStep) &&
      `To draw what was tried: exitdrill report ${displayPath(run.result.dir)}`,
  ].filter((line) => typeof line === 'string');
  return blocks(
    paragraph(sanitise(describeTrials(hunt))),
    describeStepsTried(hunt),
    ...(found || [
      rows.length > 0 && table(['Fault', 'Moments tried', 'Widest gap'], rows),
      limits && paragraph(limits),
      run &&
        run.result.verdict !== 'pass' &&
        (!failedAtStep || run.result.exits?.some(({ how }) => how !== 'signalled')) &&
        describeExits(run.result),
    ]),
    notTried.map((gap) => hanging(colour.yellow('Not tried'), sanitise(withFullStop(gap)))),
    [verdictLine(outcome), ...next.map((line) => colour.dim(`  ${sanitise(line)}`))],
  );
}
