import { capitalised, firstFew } from '../../core/primitives/format.js';
import type { StepsSummary } from '../../kinds/experiment/hunt-summary.js';
import { describeSteps, failuresOf, type ShownCell, stepTable, warningsOf } from '../text/steps.js';
import { sanitise } from '../timeline/sanitise.js';
import { blocks, colour, hanging, paragraph } from './style.js';

const CELL_WIDTH = 8;
const WIDEST_LABEL = 46;
const MOST_MOMENTS = 5;
const PAINT = {
  held: colour.green,
  failed: colour.red,
  unclear: colour.yellow,
  warned: colour.yellow,
  left: colour.dim,
} as const;

export function describeStepsTried(summary: Partial<StepsSummary>): string | undefined {
  if (!summary.steps?.length && !summary.stepsLeft?.length) return undefined;
  const line = (name: string, text: string | undefined): string[] =>
    text ? [hanging(colour.dim(name.padEnd(4)), sanitise(text), 4)] : [];
  return blocks(
    tableLines(summary),
    paragraph(colour.dim(describeSteps(summary).join(' '))),
    ...failuresOf(summary).map(({ moment, seen, fix, moments }) => [
      hanging(colour.red('failed'), colour.bold(sanitise(capitalised(moment)))),
      ...line('Seen', seen),
      ...line('Also', firstFew(moments, MOST_MOMENTS).join('; ')),
      ...line('Fix', fix),
    ]),
    ...warningsOf(summary).map(({ code, seen, fix }) => [
      hanging(colour.yellow('warning'), colour.bold(code)),
      ...line('Seen', seen),
      ...line('Fix', fix),
    ]),
  );
}

function tableLines(summary: Partial<StepsSummary>): string[] {
  const { columns, routes } = stepTable(summary);
  const shortened = (label: string): string =>
    label.length > WIDEST_LABEL ? `${label.slice(0, WIDEST_LABEL - 1)}…` : label;
  const width = Math.max(...routes.flatMap(({ rows }) => rows.map(({ label }) => shortened(label).length))) + 2;
  const indent = ' '.repeat(4 + width);
  const cellText = (cell: ShownCell): string =>
    (cell ? PAINT[cell.look] : colour.dim)((cell?.word ?? '-').padEnd(CELL_WIDTH));
  const faults = columns.filter(({ side }) => side === 'before').map(({ fault }) => fault.padEnd(2 * CELL_WIDTH));
  return [
    colour.dim((indent + faults.join('')).trimEnd()),
    colour.dim((indent + columns.map(({ side }) => side.padEnd(CELL_WIDTH)).join('')).trimEnd()),
    ...routes.flatMap(({ title, rows }) => [
      `  ${colour.bold(sanitise(title))}`,
      ...rows.flatMap(({ label, afterAnswer, cells }, index) => [
        ...(afterAnswer && !rows[index - 1]?.afterAnswer ? [colour.dim('    (the answer)')] : []),
        `    ${sanitise(shortened(label)).padEnd(width)}${cells.map(cellText).join('')}`.trimEnd(),
      ]),
    ]),
  ];
}
